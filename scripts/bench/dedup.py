"""dedup beside rapidfuzz's cdist."""

from pathlib import Path

import spliced
from harness import Entrant, Run, main, peer, print_race, run, sized, write_records


def kept(ran: Run) -> set[str]:
    return {record["id"] for record in ran.records()}


def beside_cdist(folder: Path) -> None:
    records = [{"id": str(at), "text": text} for at, text in enumerate(spliced.sentences()[: sized(50_000)])]
    clauses = write_records(folder / "real.jsonl", records)
    plain, default = (run(["dedup", "-q", *flags], clauses, repeat=3) for flags in (["--plain"], []))
    theirs = run(peer("dedup_cdist"), clauses)
    differing = len(kept(plain) ^ kept(theirs))
    print_race(
        f"Near-duplicates: {len(records):,} sentences of CUAD",
        Entrant("`dedup --plain`", plain, f"{len(kept(plain)):,} kept"),
        Entrant("rapidfuzz `cdist`, each pair once", theirs, f"{differing} differ", "50x"),
        Entrant("`dedup`, the default rule", default, f"{len(kept(default)):,} kept"),
    )
    assert differing <= 0.001 * len(kept(theirs))


if __name__ == "__main__":
    main(beside_cdist)
