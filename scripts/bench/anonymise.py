"""anonymise beside its own NER model in transformers: names gone, words kept, parties left, and speed."""

import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import DATA, REPOSITORY, Record, print_table, read_records, run, write_records

PEER: list[str | Path] = [sys.executable, REPOSITORY / "scripts/peers/ner_transformers.py"]
PLACEHOLDER = re.compile("<(?:ORG|LOCATION|PERSON|EMAIL|PHONE|URL|ID)>")
TIMED_CLAUSES = 800
# CUAD marks what a party is called too. An answer that ends in a role, or is made of these words, is no name.
NOT_NAMES = set("a b the we us you our your company bank trust fund corporation agency club talent".split())
NOT_NAMES |= {"partnership", "joint", "venture", "investment", "group", "sub", "co"}


def removed(original: str, anonymised: str) -> set[int]:
    """The positions in `original` that placeholders stand for."""
    found = re.fullmatch("(.+?)".join(map(re.escape, PLACEHOLDER.split(anonymised))), original, re.DOTALL)
    assert found, anonymised
    return {n for group in range(1, len(found.groups()) + 1) for n in range(*found.span(group))}


def shares(gold: list[Record], output: list[Record]) -> list[str]:
    """A name is gone when none of its letters or digits is left."""
    gone, kept = [], []
    for record, result in zip(gold, output, strict=True):
        text, names = record["text"], [range(start, end) for start, end, _ in record["spans"]]
        lost = removed(text, result["text"])
        gone += [all(n in lost for n in name if text[n].isalnum()) for name in names]
        starts = (word.start() for word in re.finditer(r"\w+", text))
        kept += [start not in lost for start in starts if not any(start in name for name in names)]
    return [f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}" for outcomes in (gone, kept)]


def marked_parties() -> dict[str, set[str]]:
    vocabulary = (REPOSITORY / "crates/names/data/vocabulary.txt").read_text(encoding="utf-8")
    roles = set(vocabulary.split("[role]")[1].split("[")[0].split())

    def is_name(answer: str) -> bool:
        words = re.findall(r"[^\W_]+", answer.lower())
        is_phrase = len(words) > 8 or '"' in answer or answer.islower() and len(words) > 2
        return not (is_phrase or NOT_NAMES.issuperset(words) or words[-1].removesuffix("s") in roles)

    parties = {}
    for contract in json.loads((DATA / "cuad/dev.json").read_text(encoding="utf-8"))["data"]:
        questions = (q for q in contract["paragraphs"][0]["qas"] if q["id"].endswith("__Parties"))
        answers = (" ".join(a["text"].split()).strip(' "“”(),') for a in next(questions)["answers"])
        parties[contract["title"]] = set(filter(is_name, answers))
    return parties


def mentions(clauses: list[Record], parties: dict[str, set[str]]) -> int:
    texts = defaultdict(list)
    for clause in clauses:
        texts[Path(clause["doc"]).stem] += [clause.get(field, "") for field in ("part", "heading", "text")]
    return sum(
        len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", "\n".join(texts[title])))
        for title, names in parties.items()
        for name in names
    )


def main() -> None:
    labelled = DATA / "names/dev.jsonl"
    tools = {"anonymise": ["anonymise", "-q"], "transformers": PEER}
    rows = [
        [name, *shares(read_records(labelled), run(tool, labelled).records())] for name, tool in tools.items()
    ]
    print_table("Names in names/dev.jsonl", ["tool", "names gone", "other words kept"], rows)

    with tempfile.TemporaryDirectory() as scratch:
        clauses = run(["pdf2clauses", "-q", "--no-ocr", DATA / "cuad/pdf"]).records()
        ran = run(["anonymise", "-q", "--keep", "doc"], write_records(Path(scratch, "cuad"), clauses))
        before, after = (mentions(records, marked_parties()) for records in (clauses, ran.records()))
        row = [f"{len(clauses):,}", f"{before:,}", f"{after} ({after / before:.2%})", f"{ran.seconds:.1f}"]
        print_table("CUAD's parties in cuad/pdf", ["clauses", "mentions", "left", "seconds"], [row])

        # Scattered clauses repeat the fewest names, which is the hardest case for anonymise.
        clauses = run(["pdf2clauses", "-q", "--no-ocr", DATA / "contracts"]).records()
        sample = clauses[:: len(clauses) // TIMED_CLAUSES][:TIMED_CLAUSES]
        path = write_records(Path(scratch, "sample"), sample)
        ours, peer = (run(tool, path) for tool in tools.values())
    rows = [
        [
            name,
            f"{r.seconds:.1f}",
            f"{r.cpu_seconds:.1f}",
            f"{r.peak_mb:.0f}",
            f"{peer.seconds / r.seconds:.1f}x",
        ]
        for name, r in zip(tools, (ours, peer), strict=True)
    ]
    print_table(f"Speed on {TIMED_CLAUSES} clauses", ["tool", "seconds", "CPU seconds", "MB", "speed"], rows)


if __name__ == "__main__":
    main()
