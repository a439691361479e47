"""anonymise beside its own NER model in transformers: names gone, words kept, parties left, and speed."""

import json
import re
from collections import defaultdict
from pathlib import Path

from harness import (
    NER,
    REPOSITORY,
    Entrant,
    Record,
    data,
    fetch,
    main,
    peer,
    print_race,
    print_table,
    read_records,
    run,
    sized,
    write_records,
)

PLACEHOLDER = re.compile("<(?:ORG|LOCATION|PERSON|EMAIL|PHONE|URL|ID)>")
SCATTERED_CLAUSES = sized(600)
# CUAD marks what a party is called too. An answer that ends in a role, or is made of these words, is no name.
NOT_NAMES = set("a b the we us you our your company bank trust fund corporation agency club talent".split())
NOT_NAMES |= {"partnership", "joint", "venture", "investment", "group", "sub", "co", "party"}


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
    for contract in json.loads(data("cuad/dev.json").read_text(encoding="utf-8"))["data"]:
        questions = (q for q in contract["paragraphs"][0]["qas"] if q["id"].endswith("__Parties"))
        answers = (" ".join(a["text"].split()).strip(' "“”(),') for a in next(questions)["answers"])
        parties[contract["title"]] = set(filter(is_name, answers))
    return parties


def mentions(clauses: list[Record], parties: dict[str, set[str]]) -> int:
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for clause in clauses:
        texts[Path(clause["doc"]).stem] += [clause.get(field, "") for field in ("part", "heading", "text")]
    return sum(
        len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", "\n".join(texts[title])))
        for title, names in parties.items()
        for name in names
    )


def beside_transformers(folder: Path) -> None:
    """Scattered clauses repeat the fewest names, which is the hardest case for anonymise."""
    clauses = run(["pdf2clauses", "-q", "--no-ocr", data("contracts")]).records()
    sample = clauses[:: len(clauses) // SCATTERED_CLAUSES][:SCATTERED_CLAUSES]
    path = write_records(folder / "sample.jsonl", sample)
    fetch(NER)
    ours, theirs = run(["anonymise", "-q"], path), run(peer("ner_transformers", NER), path)
    found, expected = (
        [PLACEHOLDER.search(one["text"]) is not None for one in ran.records()] for ran in (ours, theirs)
    )
    same = sum(a == b for a, b in zip(found, expected, strict=True)) / len(sample)
    print_race(
        f"Anonymising: {len(sample):,} scattered clauses of real contracts",
        Entrant("`anonymise`", ours),
        Entrant("its model in transformers", theirs, f"{same:.0%} on whether a clause has a name", "5x"),
    )


def labelled_names(_: Path) -> None:
    path = data("names/dev.jsonl")
    fetch(NER)
    tools = {
        "anonymise": run(["anonymise", "-q"], path),
        "transformers": run(peer("ner_transformers", NER), path),
    }
    rows = [[name, *shares(read_records(path), ran.records())] for name, ran in tools.items()]
    print_table("Names in names/dev.jsonl", ["", "names gone", "other words kept"], rows, "anonymise")


def cuad_parties(folder: Path) -> None:
    pdfs = sorted(data("cuad/pdf").iterdir())
    clauses = run(["pdf2clauses", "-q", "--no-ocr", *pdfs[: sized(len(pdfs))]])
    ran = run(["anonymise", "-q", "--keep", "doc"], clauses.save(folder / "cuad.jsonl"))
    before, after = (mentions(one.records(), marked_parties()) for one in (clauses, ran))
    row = [f"{len(ran.records()):,}", f"{before:,}", f"{after} ({after / before:.2%})"]
    print_table("CUAD's parties in its dev PDFs", ["clauses", "mentions", "left"], [row], "anonymise")


if __name__ == "__main__":
    main(beside_transformers, labelled_names, cuad_parties)
