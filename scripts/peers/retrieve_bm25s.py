"""bm25s with numba, set up as retrieve's BM25 is: retrieve_bm25s.py CORPUS < QUERIES > RANKINGS"""

import json
import sys
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from timing import working

TOP = 100
STOP_WORDS = sorted(set(bm25s.stopwords.STOPWORDS_EN_PLUS) - {"not", "no", "nor"})


def search(documents: list[str], queries: list[str]) -> tuple[np.ndarray, np.ndarray]:
    settings = {"stopwords": STOP_WORDS, "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    settings["token_pattern"] = r"\w+(?:['.,]\w+)*"
    index = bm25s.BM25(k1=1.2, b=0.75, backend="numba")
    index.index(bm25s.tokenize(documents, **settings), show_progress=False)
    return index.retrieve(bm25s.tokenize(queries, **settings), k=TOP, n_threads=-1, show_progress=False)


def main() -> None:
    corpus = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines()]
    queries = [json.loads(line) for line in sys.stdin]
    documents, asked = ([clause["text"] for clause in clauses] for clauses in (corpus, queries))
    # numba compiles on the first call.
    search(documents[:TOP], asked[:1])
    with working():
        indices, scores = search(documents, asked)
    for query, found, values in zip(queries, indices.tolist(), scores.tolist(), strict=True):
        hits = [{"id": corpus[at]["id"], "score": score} for at, score in zip(found, values, strict=True)]
        print(json.dumps({"query": query, "hits": hits}))


if __name__ == "__main__":
    main()
