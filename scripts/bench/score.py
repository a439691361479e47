"""score ranking beside ranx and trec_eval, and score labels beside scikit-learn, on seeded random input."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import pytrec_eval
from harness import REPOSITORY, Record, print_table, run, write_records
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

QUERIES, HITS = 9000, 100
TREC_NAMES = {"mrr": "recip_rank", "map": "map"} | {
    f"{ours}@{cutoff}": f"{theirs}_{cutoff}"
    for ours, theirs in [("ndcg", "ndcg_cut"), ("recall", "recall")]
    for cutoff in [5, 10, 100]
}
Table = dict[str, dict[str, float]]


def drawn(draw: random.Random, count: int, values: list[float]) -> Table:
    return {
        f"q{q}": {f"d{d}": draw.choice(values) for d in draw.sample(range(300), count)}
        for q in range(QUERIES)
    }


def ranking(query: str, scores: dict[str, float]) -> Record:
    hits = [
        {"corpus": "C", "id": id, "score": scores[id]} for id in sorted(scores, key=lambda id: -scores[id])
    ]
    return {"query": {"id": query, "text": ""}, "by": "random", "hits": hits}


def gap_from_trec_eval(ours: Record, grades: Table, scores: Table, **settings: int) -> float:
    evaluator = pytrec_eval.RelevanceEvaluator(
        grades, {"ndcg_cut", "recall", "recip_rank", "map"}, **settings
    )
    each = evaluator.evaluate(scores).values()
    return max(
        abs(ours[name] - statistics.fmean(one[theirs] for one in each)) for name, theirs in TREC_NAMES.items()
    )


def rankings(folder: Path, draw: random.Random) -> list[list[str]]:
    # Few distinct scores, so that most hits tie.
    grades, scores = drawn(draw, 20, [-1, 0, 0, 1, 2, 3]), drawn(draw, HITS, [n / 7 for n in range(40)])
    gold = folder / "qrels"
    gold.write_text("".join(f"{q} 0 {d} {grade}\n" for q in grades for d, grade in grades[q].items()))
    found = write_records(folder / "rankings.jsonl", (ranking(*one) for one in scores.items()))
    command = ["score", "ranking", "-q", "--gold", str(gold)]
    # ranx compiles its measures in its first run, and the second is timed.
    peer = run([sys.executable, REPOSITORY / "scripts/peers/score_ranx.py", gold], found, repeat=2)
    ours = run(command, found, repeat=3)
    print_table(
        f"score ranking, {QUERIES:,} queries of {HITS} hits",
        ["tool", "seconds", "CPU seconds", "times as fast"],
        [
            [name, f"{ran.seconds:.2f}", f"{ran.cpu_seconds:.2f}", f"{peer.seconds / ran.seconds:.0f}"]
            for name, ran in [("ranx", peer), ("score ranking", ours)]
        ],
    )
    variants: dict[str, dict[str, int]] = {
        "": {},
        "--judged-only": {"judged_docs_only_flag": 1},
        "--relevant 2": {"relevance_level": 2},
    }
    gaps = {
        flags: gap_from_trec_eval(
            run(command + flags.split(), found).records()[0], grades, scores, **settings
        )
        for flags, settings in variants.items()
    }
    return [[f"score ranking {flags}", "trec_eval", f"{gap:.0e}"] for flags, gap in gaps.items()]


def labels(folder: Path, draw: random.Random) -> list[str]:
    truth = [draw.random() < 0.2 for _ in range(1500)]
    guess = [label != (draw.random() < 0.15) for label in truth]
    pairs = ({"id": at, "equivalent": truth[at], "predicted": guess[at]} for at in range(len(truth)))
    found = run(["score", "labels", "-q"], write_records(folder / "pairs.jsonl", pairs)).records()[0]
    classes = ["not_equivalent", "equivalent"]
    ours = [found[label][name] for name in ["precision", "recall", "f1", "support"] for label in classes]
    ours += [found["macro_f1"], found["accuracy"]]
    theirs = [figure for figures in precision_recall_fscore_support(truth, guess) for figure in figures]
    theirs += [f1_score(truth, guess, average="macro"), accuracy_score(truth, guess)]
    return [
        "score labels",
        "scikit-learn",
        f"{max(abs(a - b) for a, b in zip(ours, theirs, strict=True)):.0e}",
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [*rankings(Path(scratch), random.Random(0)), labels(Path(scratch), random.Random(0))]
    print_table("score, agreement", ["tool", "reference", "largest gap"], rows)
