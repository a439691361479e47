"""spans on CUAD's dev contracts, score spans beside the official figures, and --by beside transformers."""

import json
import sys
import tempfile
from pathlib import Path

from harness import DATA, REPOSITORY, Run, print_table, run

DEV = DATA / "cuad/dev.json"
FIGURES = ["aupr", "prec_at_80_recall", "prec_at_90_recall"]
ANSWERER = "distilbert/distilbert-base-cased-distilled-squad"


def times(ran: Run, count: int = 1) -> list[str]:
    return [f"{ran.seconds / count:.2f}", f"{ran.cpu_seconds / count:.2f}"]


def shipped_model(folder: Path) -> None:
    ran = run(["spans", "-q", DEV])
    (folder / "spans.jsonl").write_text(ran.stdout, encoding="utf-8")
    (scores,) = run(["score", "spans", "-q", "--gold", DEV], folder / "spans.jsonl").records()
    contracts = len({span["doc"] for span in ran.records()})
    print_table(
        f"spans, {contracts} dev contracts",
        ["AUPR", "P@80R", "P@90R", "seconds a contract", "CPU seconds a contract", "MB"],
        [[*(f"{100 * scores[name]:.1f}" for name in FIGURES), *times(ran, contracts), f"{ran.peak_mb:.0f}"]],
    )
    pdfs = sorted((DATA / "cuad/pdf").iterdir(), key=lambda path: path.stat().st_size)
    alone = run(["spans", "-q", pdfs[len(pdfs) // 2]], repeat=3)
    print_table("spans, the PDF of median size, with start-up", ["seconds", "CPU seconds"], [times(alone)])


def scorer() -> None:
    rows = []
    for name, expected in json.loads((DATA / "cuad/scoring/expected.json").read_text()).items():
        ran = run(["score", "spans", "-q", "--gold", DEV, "--nbest", DATA / f"cuad/scoring/{name}.json"])
        difference = max(abs(ran.records()[0][figure] - expected[figure]) for figure in FIGURES)
        rows.append([name, *times(ran), f"{difference:.0e}"])
    print_table("score spans", ["predictions", "seconds", "CPU seconds", "difference from evaluate.py"], rows)


def best_spans(ran: Run) -> dict[str, tuple[int, int]]:
    """The first span of each question is its best."""
    ids = ((span.get("id") or f"{span['doc']}__{span['category']}", span) for span in reversed(ran.records()))
    return {question: (span["start"], span["end"]) for question, span in ids}


def answering(folder: Path) -> None:
    contracts = json.loads(DEV.read_text(encoding="utf-8"))["data"][:3]
    for paragraph in (contract["paragraphs"][0] for contract in contracts):
        paragraph.update(context=paragraph["context"][:2000], qas=paragraph["qas"][:8])
    asked = folder / "asked.json"
    asked.write_text(json.dumps({"data": contracts}))
    peer = run([sys.executable, REPOSITORY / "scripts/peers/spans_transformers.py"], asked)
    runs = {
        "transformers": peer,
        "spans --by --exact": run(["spans", "-q", "--by", ANSWERER, "--exact", asked]),
        "spans --by": run(["spans", "-q", "--by", ANSWERER, asked]),
    }
    expected = best_spans(peer).items()
    print_table(
        f"Question answering with DistilBERT, {len(expected)} questions on the openings of contracts",
        ["tool", "seconds", "CPU seconds", "same best span"],
        [[name, *times(ran), len(best_spans(ran).items() & expected)] for name, ran in runs.items()],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shipped_model(Path(scratch))
        scorer()
        answering(Path(scratch))
