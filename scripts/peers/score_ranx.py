"""ranx on rankings in JSON Lines: python score_ranx.py QRELS < RANKINGS"""

import json
import sys

from ranx import Qrels, Run, evaluate

MEASURES = [f"{name}@{cutoff}" for name in ["ndcg", "recall"] for cutoff in [5, 10, 100]] + ["mrr", "map"]

if __name__ == "__main__":
    rankings = map(json.loads, sys.stdin)
    run = Run({one["query"]["id"]: {hit["id"]: hit["score"] for hit in one["hits"]} for one in rankings})
    print(json.dumps(evaluate(Qrels.from_file(sys.argv[1], kind="trec"), run, MEASURES)))
