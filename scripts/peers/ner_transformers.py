"""A NER model in transformers: ner_transformers.py MODEL < CLAUSES > ANONYMISED"""

import json
import sys

from timing import working
from transformers import pipeline

PLACEHOLDERS = {"ORG": "<ORG>", "LOC": "<LOCATION>", "PER": "<PERSON>"}


def main() -> None:
    clauses = [json.loads(line) for line in sys.stdin]
    tagger = pipeline("token-classification", sys.argv[1], aggregation_strategy="first")
    # Batches of like lengths waste the least on padding.
    by_length = sorted(clauses, key=lambda clause: len(clause["text"]))
    with working():
        tagged = tagger([clause["text"] for clause in by_length], batch_size=16)
    for clause, entities in zip(by_length, tagged, strict=True):
        for entity in reversed(entities):
            if placeholder := PLACEHOLDERS.get(entity["entity_group"]):
                text = clause["text"]
                clause["text"] = text[: entity["start"]] + placeholder + text[entity["end"] :]
    for clause in clauses:
        print(json.dumps(clause))


if __name__ == "__main__":
    main()
