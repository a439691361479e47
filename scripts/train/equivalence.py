"""Gather the equivalence model's training data: equivalence.py DATA FOLDER.

Writes FOLDER/sentences.jsonl and FOLDER/pairs.jsonl. The labels of real clauses in training/equivalence
name each clause by a hash, which is looked up among the clauses that pdf2clauses reads from DATA.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]
TRAINING = Path(__file__).resolve().parents[2] / "training/equivalence"
NOT_CLAUSES = {"Document Name", "Parties", "Agreement Date", "Effective Date"}
UNMARKED_SENTENCES = 14_000
# The data set's own pairs are few, and they set the standard for the labels.
GIVEN_WEIGHT = 3


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def fingerprint(text: str) -> str:
    return hashlib.sha256(letters(text).encode()).hexdigest()[:12]


def tool(*command: str | Path) -> list[Record]:
    output = subprocess.check_output(command, encoding="utf-8")
    return [json.loads(line) for line in output.split("\n") if line]


def write(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (TRAINING / name).read_text().splitlines()[1:]]


def written_sentences() -> Iterator[Record]:
    for path in sorted((TRAINING / "functions").glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("# "):
                function = f"{path.stem}/{line[2:].split(':')[0]}"
            else:
                yield {"clause": {"text": line}, "functions": [function]}


def cuad_clauses(data: Path, folder: Path) -> list[Record]:
    """The sentences of CUAD's training contracts, with the categories that its lawyers marked in them."""
    texts, answers = folder / "cuad", {}
    texts.mkdir(exist_ok=True)
    for number, contract in enumerate(json.loads((data / "cuad/train.json").read_text())["data"]):
        [paragraph] = contract["paragraphs"]
        (texts / f"{number:03}.txt").write_text(paragraph["context"], encoding="utf-8")
        marked = ((q["id"].rsplit("__")[-1], a["text"]) for q in paragraph["qas"] for a in q["answers"])
        answers[f"cuad/{number:03}.txt"] = [(c, letters(t)) for c, t in marked if c not in NOT_CLAUSES]
    clauses = tool("pdf2clauses", texts)
    for clause in clauses:
        text = letters(clause["text"])
        holds = {c for c, answer in answers[clause["doc"]] if text in answer or answer[-60:] in text}
        clause["categories"] = sorted(holds)
    return clauses


def main(data: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cuad = cuad_clauses(data, folder)
    folders = sorted(path for path in (data / "contracts").iterdir() if path.is_dir())
    real = {
        fingerprint(clause["text"]): clause for clause in cuad + tool("pdf2clauses", "--no-ocr", *folders)
    }

    unmarked = [clause for clause in cuad if not clause["categories"]]
    unmarked = sorted(unmarked, key=lambda clause: fingerprint(clause["text"]))[:UNMARKED_SENTENCES]
    cuad = [clause for clause in cuad if clause["categories"]] + unmarked
    functions, judgements = table("real-clauses.tsv"), table("real-pairs.tsv")
    labelled = [{"clause": real[key], "functions": names.split()} for key, names in functions if key in real]
    marked = [{"clause": clause, "categories": clause["categories"]} for clause in cuad]
    write(folder / "sentences.jsonl", [*written_sentences(), *labelled, *marked])

    pairs = [
        {"clauses": [real[first], real[second]], "equivalent": label == "yes", "weight": 1}
        for first, second, label in judgements
        if first in real and second in real
    ]
    print(f"found {len(labelled)} of {len(functions)} clauses, {len(pairs)} of {len(judgements)} pairs")
    given = (data / "equivalence/train.jsonl").read_text(encoding="utf-8").strip().split("\n")
    write(folder / "pairs.jsonl", pairs + [json.loads(line) | {"weight": GIVEN_WEIGHT} for line in given])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
