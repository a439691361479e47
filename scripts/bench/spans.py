"""spans on CUAD's dev contracts, score spans beside the official figures, and --by beside transformers."""

import json
from pathlib import Path

from harness import (
    COSTS,
    Entrant,
    Record,
    Run,
    data,
    fetch,
    main,
    make,
    peer,
    print_race,
    print_table,
    run,
    sized,
)

FIGURES = ["aupr", "prec_at_80_recall", "prec_at_90_recall"]
ANSWERER = "distilbert/distilbert-base-cased-distilled-squad"


def dev_contracts() -> list[Record]:
    return json.loads(data("cuad/dev.json").read_text(encoding="utf-8"))["data"]


def shipped_model(folder: Path) -> None:
    pdfs = sorted(data("cuad/pdf").iterdir(), key=lambda path: path.stat().st_size)
    alone = run(["spans", "-q", pdfs[len(pdfs) // 2]], repeat=2)
    contracts = dev_contracts()
    count = sized(len(contracts))
    (folder / "dev.json").write_text(json.dumps({"data": contracts[:count]}))
    ran = make(folder, "cuad", f"CUAD={folder}")
    rows = [["`spans`, the PDF of median size", 1, *alone.costs()], ["`make cuad`", count, *ran.costs()]]
    print_table("Spans in CUAD's dev contracts (target: 3 s a contract)", ["", "contracts", *COSTS], rows)
    scores = [f"{100 * ran.records()[0][name]:.1f}" for name in FIGURES]
    print_table("The shipped model on CUAD's dev split", ["AUPR", "P@80R", "P@90R"], [scores], "spans")


def scorer(_: Path) -> None:
    rows, gaps = [], []
    for name, expected in json.loads(data("cuad/scoring/expected.json").read_text()).items():
        files = ["--gold", str(data("cuad/dev.json")), "--nbest", str(data(f"cuad/scoring/{name}.json"))]
        ran = run(["score", "spans", "-q", *files], repeat=3)
        gaps.append(max(abs(ran.records()[0][figure] - expected[figure]) for figure in FIGURES))
        rows.append([name, *ran.costs(), f"{gaps[-1]:.0e}"])
    print_table("`score spans` (target: 0.5 s)", ["predictions", *COSTS, "gap from CUAD's scorer"], rows)
    assert max(gaps) < 1e-9


def best_spans(ran: Run) -> dict[str, tuple[int, int]]:
    """The first span of each question is its best."""
    ids = ((span.get("id") or f"{span['doc']}__{span['category']}", span) for span in reversed(ran.records()))
    return {question: (span["start"], span["end"]) for question, span in ids}


def answering(folder: Path) -> None:
    contracts = dev_contracts()[: sized(3)]
    for paragraph in (contract["paragraphs"][0] for contract in contracts):
        paragraph.update(context=paragraph["context"][:2000], qas=paragraph["qas"][:8])
    asked = folder / "asked.json"
    asked.write_text(json.dumps({"data": contracts}))
    fetch(ANSWERER)
    ours, exact = (run(["spans", "-q", "--by", ANSWERER, *flags, asked]) for flags in ([], ["--exact"]))
    theirs = run(peer("spans_transformers", ANSWERER), asked)
    expected = best_spans(theirs).items()
    same = [len(best_spans(ran).items() & expected) for ran in (ours, exact)]
    print_race(
        f"Question answering with DistilBERT: {len(expected)} questions on the openings of contracts",
        Entrant("`spans --by`", ours, f"{same[0]} best spans the same"),
        Entrant("transformers", theirs),
        Entrant("`spans --by --exact`", exact, f"{same[1]} best spans the same"),
    )
    assert same[1] >= 0.9 * len(expected)


if __name__ == "__main__":
    main(shipped_model, scorer, answering)
