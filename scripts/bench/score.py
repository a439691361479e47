"""score ranking beside ranx and trec_eval, and score labels beside scikit-learn, on seeded random input."""

import random
import statistics
from pathlib import Path

import pytrec_eval
import spliced
from harness import Entrant, Record, main, peer, print_race, run, sized, write_records
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

QUERIES, HITS = sized(9000), 100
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


def gap_from_trec_eval(ours: Record, grades: Table, scores: Table, **settings: int) -> float:
    evaluator = pytrec_eval.RelevanceEvaluator(
        grades, {"ndcg_cut", "recall", "recip_rank", "map"}, **settings
    )
    each = evaluator.evaluate(scores).values()
    return max(
        abs(ours[name] - statistics.fmean(one[theirs] for one in each)) for name, theirs in TREC_NAMES.items()
    )


def rankings(folder: Path) -> None:
    draw = random.Random(0)
    # Few distinct scores, so that most hits tie.
    grades, scores = drawn(draw, 20, [-1, 0, 0, 1, 2, 3]), drawn(draw, HITS, [n / 7 for n in range(40)])
    gold = folder / "qrels"
    gold.write_text("".join(f"{q} 0 {d} {grade}\n" for q in grades for d, grade in grades[q].items()))
    found = write_records(
        folder / "rankings.jsonl", (spliced.ranking(q, "random", scores[q]) for q in scores)
    )
    command = ["score", "ranking", "-q", "--gold", str(gold)]
    theirs = run(peer("score_ranx", gold), found)
    variants: dict[str, dict[str, int]] = {
        "": {},
        "--judged-only": {"judged_docs_only_flag": 1},
        "--relevant 2": {"relevance_level": 2},
    }
    runs = {flags: run(command + flags.split(), found, repeat=3) for flags in variants}
    gap = max(
        gap_from_trec_eval(runs[flags].records()[0], grades, scores, **variants[flags]) for flags in runs
    )
    print_race(
        f"Scoring: {QUERIES:,} seeded rankings of {HITS} hits",
        Entrant("`score ranking`", runs[""], f"within {gap:.0e} of trec_eval"),
        Entrant("ranx", theirs, target="10x"),
    )
    assert gap < 1e-12


def labels(folder: Path) -> None:
    draw = random.Random(0)
    truth = [draw.random() < 0.2 for _ in range(1500)]
    guess = [label != (draw.random() < 0.15) for label in truth]
    pairs = ({"id": at, "equivalent": truth[at], "predicted": guess[at]} for at in range(len(truth)))
    found = run(["score", "labels", "-q"], write_records(folder / "pairs.jsonl", pairs)).records()[0]
    classes = ["not_equivalent", "equivalent"]
    ours = [found[label][name] for name in ["precision", "recall", "f1", "support"] for label in classes]
    ours += [found["macro_f1"], found["accuracy"]]
    theirs = [figure for figures in precision_recall_fscore_support(truth, guess) for figure in figures]
    theirs += [f1_score(truth, guess, average="macro"), accuracy_score(truth, guess)]
    assert all(abs(a - b) < 1e-12 for a, b in zip(ours, theirs, strict=True))


if __name__ == "__main__":
    main(rankings, labels)
