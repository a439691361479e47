"""Reciprocal rank fusion with ranx, for rankings of one corpus: fuse_ranx.py < RANKINGS > FUSED"""

import json
import sys
from collections import defaultdict

from ranx import Run, fuse
from timing import working

Scores = dict[str, dict[str, float]]


def fused(methods: dict[str, Scores]) -> Scores:
    runs = [Run(scores) for scores in methods.values()]
    return fuse(runs, norm=None, method="rrf", params={"k": 60}).to_dict()


def main() -> None:
    methods: defaultdict[str, Scores] = defaultdict(dict)
    for ranking in map(json.loads, sys.stdin):
        methods[ranking["by"]][ranking["query"]["id"]] = {hit["id"]: hit["score"] for hit in ranking["hits"]}
    # numba compiles on the first call.
    fused({by: dict(list(scores.items())[-2:]) for by, scores in methods.items()})
    with working():
        result = fused(methods)
    for query, scores in result.items():
        hits = [{"id": id, "score": score} for id, score in scores.items()]
        print(json.dumps({"query": {"id": query}, "hits": hits}))


if __name__ == "__main__":
    main()
