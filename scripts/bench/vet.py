"""vet: what it drops from real contracts, and its speed at the paper's size.

`make vet-model` prints its cross-validated macro-F1: the built-in model has seen every labelled sentence.
"""

import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from harness import DATA, print_table, read_records, run, write_records

CLAUSES = 110_000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        dropped, rows = Path(scratch, "dropped"), []
        for name, flags in [("pdf2clauses --plain", ["--plain"]), ("pdf2clauses", [])]:
            clauses = run(["pdf2clauses", "-q", "--no-ocr", *flags, DATA / "contracts"]).records()
            run(["vet", "-q", "--dropped", dropped], write_records(Path(scratch, "clauses"), clauses))
            reasons = Counter(record["reason"] for record in read_records(dropped))
            why = "; ".join(f"{reason} {count}" for reason, count in reasons.most_common())
            rows.append([name, f"{len(clauses):,}", f"{reasons.total() / len(clauses):.1%}", why])
        print_table("Dropped from contracts/", ["input", "clauses", "dropped", "reasons"], rows)

        rows = []
        for count in [1, CLAUSES]:
            many = ({**clause, "id": n} for n, clause in enumerate(islice(cycle(clauses), count)))
            ran = run(["vet", "-q"], write_records(Path(scratch, "many"), many), repeat=3)
            rows.append([f"{count:,}", f"{ran.seconds:.3f}", f"{ran.cpu_seconds:.3f}"])
        print_table("Speed", ["clauses", "seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
