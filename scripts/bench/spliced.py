"""Inputs of any size: corpora spliced from CUAD (The Atticus Project, CC BY 4.0), and rankings."""

import json
import math
import random
import re
from collections.abc import Iterator
from functools import cache

from harness import Record, data


@cache
def sentences() -> list[str]:
    """The sentences of ten words or more in CUAD's training contracts, with their real repeats."""
    contracts = json.loads(data("cuad/train.json").read_text(encoding="utf-8"))["data"]
    texts = (" ".join(contract["paragraphs"][0]["context"].split()) for contract in contracts)
    found = (sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text))
    return [sentence for sentence in found if len(sentence.split()) >= 10]


def clauses(count: int, seed: int = 0, corpus: str = "C", most_words: float = math.inf) -> Iterator[Record]:
    """Each joins halves of two sentences, except one in five: a recent clause with words changed."""
    draw = random.Random(seed)
    pool = [sentence.split() for sentence in sentences()]
    pool = [words for words in pool if len(words) <= most_words]
    recent: list[list[str]] = []
    for number in range(count):
        head, tail = draw.choice(pool), draw.choice(pool)
        if recent and draw.random() < 0.2:
            words = draw.choice(recent).copy()
            for _ in range(draw.randint(0, len(words) // 6)):
                words[draw.randrange(len(words))] = draw.choice(tail)
        else:
            words = head[: len(head) // 2] + tail[len(tail) // 2 :]
        recent = [words, *recent[:99]]
        yield {"id": f"{corpus}{number}", "corpus": corpus, "text": " ".join(words)}


def ranking(query: str, by: str, scores: dict[str, float]) -> Record:
    hits = [
        {"corpus": "C", "id": id, "score": scores[id]} for id in sorted(scores, key=lambda id: -scores[id])
    ]
    return {"query": {"id": query, "text": ""}, "by": by, "hits": hits}
