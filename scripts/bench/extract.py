"""pdf2clauses beside PyMuPDF with LAUKIN's regex: exact clauses, layouts, speed and memory."""

import json
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import pymupdf
from harness import REPOSITORY, Command, Record, data, main, peer, print_table, read_records, run, sized

PEER = peer("extract_pymupdf")
OURS: Command = ["pdf2clauses", "--quiet", "--no-ocr"]
LAYOUTS = REPOSITORY / "tests/layouts"
LONG_CONTRACT_PAGES = sized(900)


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def is_one_sentence(text: str) -> bool:
    is_whole = re.match(r'["“]?[A-Z]', text) is not None and text.endswith(".")
    return is_whole and len(text.split()) >= 10 and not re.search(r'[.!?]["”)]? ["“(]?[A-Z0-9]', text)


def marked_sentences() -> list[tuple[str, str]]:
    """The answers in CUAD's dev contracts that are one sentence, each with its contract."""
    contracts = json.loads(data("cuad/dev.json").read_text(encoding="utf-8"))["data"]
    answers = {
        (letters(contract["title"]), " ".join(answer["text"].split()))
        for contract in contracts
        for question in contract["paragraphs"][0]["qas"]
        for answer in question["answers"]
    }
    return [(title, letters(text)) for title, text in answers if is_one_sentence(text)]


def overlaps(clauses: Sequence[Record]) -> int:
    """How many clauses start before the last one of their document has ended."""
    ends: defaultdict[str, int] = defaultdict(int)
    count = 0
    for clause in clauses:
        count += clause.get("start", 0) < ends[clause["doc"]]
        ends[clause["doc"]] = clause.get("end", 0)
    return count


def exact_clauses(_: Path) -> None:
    marked, pdfs = marked_sentences(), sorted(data("cuad/pdf").iterdir())
    rows = []
    for name, command in [("pdf2clauses", OURS), ("--plain", [*OURS, "--plain"]), ("PyMuPDF", PEER)]:
        clauses = run([*command, *pdfs]).records()
        found = {(letters(Path(clause["doc"]).stem), letters(clause["text"])) for clause in clauses}
        exact = sum(sentence in found for sentence in marked) / len(marked)
        rows.append([name, f"{exact:.1%}", len(clauses), overlaps(clauses)])
    title = f"Exact clauses among {len(marked)} marked sentences of CUAD's dev PDFs"
    print_table(title, ["reader", "exact", "clauses", "overlapping"], rows, "pdf2clauses")


def f1(found: Sequence[Record], expected: Sequence[Record], fields: Sequence[str]) -> str:
    ours, theirs = (
        Counter(tuple(letters(clause.get(field) or "") for field in fields) for clause in clauses)
        for clauses in (found, expected)
    )
    return f"{2 * (ours & theirs).total() / (len(found) + len(expected)):.2f}"


def layouts(_: Path) -> None:
    expected = read_records(LAYOUTS / "expected.jsonl")
    rows = []
    for path in sorted(LAYOUTS.iterdir()):
        can_read = "scan" not in path.name or shutil.which("tesseract")
        if path.suffix in (".pdf", ".docx", ".txt") and can_read:
            ours = run(["pdf2clauses", "--quiet", path]).records()
            theirs = f1(run([*PEER, path]).records(), expected, ["text"]) if path.suffix == ".pdf" else ""
            rows.append([path.name, f1(ours, expected, ["text", "section", "heading"]), theirs])
    print_table(
        "F1 on the layouts", ["file", "text, section and heading", "PyMuPDF, text only"], rows, "pdf2clauses"
    )


def join_contracts(path: Path) -> None:
    with pymupdf.open() as joined:
        for source in sorted(data("contracts").glob("*/*.pdf")):
            if len(joined) < LONG_CONTRACT_PAGES:
                with pymupdf.open(source) as pdf:
                    last = min(len(pdf), LONG_CONTRACT_PAGES - len(joined)) - 1
                    joined.insert_pdf(pdf, to_page=last, annots=False, widgets=False)
        joined.save(path)


def rates(name: str, pdfs: Sequence[Path]) -> list[object]:
    one, two = (run([*OURS, "--threads", threads, *pdfs], repeat=5) for threads in "12")
    theirs = run([*PEER, *pdfs])
    pages = sum(document["pages"] for document in run([*OURS, "--documents", *pdfs]).records())
    assert one.stdout == two.stdout
    speeds = [f"{pages / ran.seconds:,.0f}" for ran in (theirs, one, two)]
    ratios = [f"{theirs.seconds / one.seconds:.1f}x", f"{one.seconds / two.seconds:.2f}x"]
    return [name, f"{pages:,}", *speeds, *ratios, f"{two.peak_mb:.0f}"]


def speed(folder: Path) -> None:
    join_contracts(folder / "long.pdf")
    inputs = {
        "real contracts": sorted(data("contracts").glob("*/*.pdf")),
        "CUAD's dev PDFs": sorted(data("cuad/pdf").iterdir()),
        "one long PDF": [folder / "long.pdf"],
    }
    print_table(
        "Extraction: pages a second with `pdf2clauses --no-ocr` (targets: 2x, 1.8x, 300 MB)",
        ["", "pages", "PyMuPDF", "one thread", "two", "over PyMuPDF", "second core", "MB"],
        [rates(name, pdfs[: sized(len(pdfs))]) for name, pdfs in inputs.items()],
    )


if __name__ == "__main__":
    main(speed, exact_clauses, layouts)
