"""Both recipes beside the paper's recipe in Python. e5-small-v2 stands in for gtr-t5-base on both sides."""

import shutil
from collections import Counter
from pathlib import Path

from extract import letters
from harness import (
    CROSS_ENCODER,
    E5,
    MINILM,
    MPNET,
    Entrant,
    Record,
    Run,
    data,
    fetch,
    main,
    make,
    peer,
    print_race,
    run,
    sized,
)

# Sentences from each corpus. As in the paper, there are about eight clauses to a query.
SENTENCES = {"IN": sized(60), "AU": sized(250), "UK": sized(250)}


def ours(recipe: str, contracts: Path, query: str, folder: Path) -> Run:
    settings = [f"CONTRACTS={contracts}", f"RECIPE={recipe}", f"QUERY={query}", f"GTR={E5}", "NO_OCR=1"]
    ran = make(folder / recipe, "matches", *settings)
    ran.stdout = (folder / recipe / "out/matches.jsonl").read_text(encoding="utf-8")
    return ran


def all_three(contracts: Path, query: str, folder: Path) -> list[Run]:
    """Our paper's recipe, Python's, and our default recipe."""
    fetch(MPNET, E5, MINILM, CROSS_ENCODER)
    in_python = run(peer("laukin", contracts, "--gtr", E5, "--query", query))
    return [ours("paper", contracts, query, folder), in_python, ours("best", contracts, query, folder)]


def choose_pdfs(contracts: Path) -> tuple[int, int]:
    """Copy the longest PDFs that fit each corpus's number of sentences; count the files and the sentences."""
    files = total = 0
    for corpus, room in SENTENCES.items():
        pdfs = sorted(data(f"contracts/{corpus}").glob("*.pdf"))
        clauses = run(["pdf2clauses", "-q", "--plain", "--no-ocr", *pdfs]).records()
        (contracts / corpus).mkdir(parents=True)
        counts = Counter(Path(clause["doc"]).name for clause in clauses)
        room = max(room, min(counts.values()))
        for name, count in counts.most_common():
            if count <= room:
                shutil.copy(data(f"contracts/{corpus}/{name}"), contracts / corpus)
                room, files, total = room - count, files + 1, total + count
    return files, total


def queries(matches: list[Record]) -> set[str]:
    return {letters(match["clauses"][0]["text"]) for match in matches}


def pdfs_to_triplets(folder: Path) -> None:
    files, sentences = choose_pdfs(folder / "contracts")
    paper, in_python, best = all_three(folder / "contracts", "IN", folder)
    found, expected = queries(paper.records()), queries(in_python.records())
    size = f"{files} contracts, {sentences:,} sentences"
    print_race(
        f"The paper's recipe, PDFs to triplets: {size}",
        Entrant(
            "`make matches RECIPE=paper`",
            paper,
            f"{len(found)} triplets, {len(found & expected)} for Python's queries",
        ),
        Entrant("the same in Python", in_python, f"{len(expected)} triplets", "6x"),
    )
    print_race(
        f"The default recipe, PDFs to triplets: {size}",
        Entrant("`make matches`", best, f"{len(best.records())} triplets"),
        Entrant("the paper's recipe in Python", in_python, f"{len(expected)} triplets", "30x"),
    )
    assert abs(len(found) - len(expected)) <= 0.1 * len(expected)


if __name__ == "__main__":
    main(pdfs_to_triplets)
