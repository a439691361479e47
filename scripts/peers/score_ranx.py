"""ranx on rankings in JSON Lines: python score_ranx.py QRELS < RANKINGS"""

import json
import sys

from ranx import Qrels, Run, evaluate
from timing import working

MEASURES = [f"{name}@{cutoff}" for name in ["ndcg", "recall"] for cutoff in [5, 10, 100]] + ["mrr", "map"]

if __name__ == "__main__":
    rankings = map(json.loads, sys.stdin)
    scores = {one["query"]["id"]: {hit["id"]: hit["score"] for hit in one["hits"]} for one in rankings}
    qrels = Qrels.from_file(sys.argv[1], kind="trec")
    # numba compiles on the first call.
    few = list(scores)[-2:]
    evaluate(Qrels({q: dict(qrels[q]) for q in few}), Run({q: scores[q] for q in few}), MEASURES)
    with working():
        figures = evaluate(qrels, Run(scores), MEASURES)
    print(json.dumps(figures))
