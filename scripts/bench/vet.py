"""vet: what it drops from real contracts.

`make vet-model` prints its cross-validated macro-F1: the built-in model has seen every labelled sentence.
"""

from collections import Counter
from pathlib import Path

from harness import data, main, print_table, read_records, run


def dropped_from_contracts(folder: Path) -> None:
    rows = []
    for flags in [["--plain"], []]:
        clauses = run(["pdf2clauses", "-q", "--no-ocr", *flags, data("contracts")])
        ran = run(["vet", "-q", "--dropped", folder / "dropped"], clauses.save(folder / "clauses"))
        reasons = Counter(record["reason"] for record in read_records(folder / "dropped"))
        why = "; ".join(f"{reason} {count}" for reason, count in reasons.most_common())
        count = len(clauses.records())
        rows.append([" ".join(["pdf2clauses", *flags]), f"{count:,}", f"{reasons.total() / count:.1%}", why])
        assert len(ran.records()) + reasons.total() == count
    print_table("Dropped from the real contracts", ["input", "clauses", "dropped", "reasons"], rows, "vet")


if __name__ == "__main__":
    main(dropped_from_contracts)
