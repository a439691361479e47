"""Reciprocal rank fusion with ranx, for rankings of one corpus: fuse_ranx.py < RANKINGS > FUSED"""

import json
import sys
from collections import defaultdict

from ranx import Run, fuse


def main() -> None:
    methods: defaultdict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for ranking in map(json.loads, sys.stdin):
        methods[ranking["by"]][ranking["query"]["id"]] = {hit["id"]: hit["score"] for hit in ranking["hits"]}
    fused = fuse([Run(method) for method in methods.values()], norm=None, method="rrf", params={"k": 60})
    for query, scores in fused.to_dict().items():
        hits = [{"id": id, "score": score} for id, score in scores.items()]
        print(json.dumps({"query": {"id": query}, "hits": hits}))


if __name__ == "__main__":
    main()
