"""dedup beside rapidfuzz's cdist, and at ten times the size."""

import sys
import tempfile
from pathlib import Path

import spliced
from harness import REPOSITORY, Run, print_table, run, write_records

RULES = {"dedup --plain": ["dedup", "-q", "--plain"], "dedup": ["dedup", "-q"]}


def kept(ran: Run) -> set[str]:
    return {record["id"] for record in ran.records()}


def beside_cdist(folder: Path) -> None:
    records = [{"id": str(at), "text": text} for at, text in enumerate(spliced.sentences()[:50_000])]
    clauses = write_records(folder / "real.jsonl", records)
    peer = run([sys.executable, REPOSITORY / "scripts/peers/dedup_cdist.py"], clauses)
    runs = {"rapidfuzz cdist": peer} | {name: run(rule, clauses, repeat=3) for name, rule in RULES.items()}
    print_table(
        f"dedup, {len(records):,} sentences of CUAD",
        ["tool", "seconds", "CPU seconds", "times as fast", "kept", "differing from cdist"],
        [
            [name, f"{ran.seconds:.2f}", f"{ran.cpu_seconds:.2f}", f"{peer.seconds / ran.seconds:.0f}"]
            + [len(kept(ran)), len(kept(ran) ^ kept(peer))]
            for name, ran in runs.items()
        ],
    )


def at_scale(folder: Path) -> None:
    rows = []
    for count in [50_000, 500_000, 1_000_000]:
        clauses = write_records(folder / "spliced.jsonl", spliced.clauses(count))
        for name, rule in RULES.items():
            ran = run(rule, clauses)
            figures = [f"{ran.seconds:.1f}", f"{ran.cpu_seconds:.1f}", f"{ran.peak_mb:.0f}"]
            rows.append([name, f"{count:,}", *figures, ran.stdout.count("\n")])
    print_table("dedup, spliced clauses", ["tool", "clauses", "seconds", "CPU seconds", "MB", "kept"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        beside_cdist(Path(scratch))
        at_scale(Path(scratch))
