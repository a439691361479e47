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
    read_records,
    run,
    sized,
    write_records,
)

# Sentences from each corpus. As in the paper, there are about eight clauses to a query.
SENTENCES = {"IN": sized(120), "AU": sized(500), "UK": sized(500)}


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
        for name, count in Counter(Path(clause["doc"]).name for clause in clauses).most_common():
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


def clause_types(folder: Path) -> None:
    contracts = folder / "contracts"
    contracts.mkdir()
    corpora = {name: read_records(data(f"clause-types/dev/{name}.jsonl")) for name in "QAB"}
    paths = [
        write_records(contracts / f"{name}.jsonl", all[: sized(len(all))]) for name, all in corpora.items()
    ]
    runs = all_three(contracts, "Q", folder)
    score: list[str | Path] = [
        "score",
        "matches",
        "-q",
        "--gold",
        data("clause-types/dev/types.jsonl"),
        "--queries",
        paths[0],
    ]
    shares = [run(score, ran.save(folder / "matches")).records()[0]["pairs"] for ran in runs]
    names = [("`make matches RECIPE=paper`", ""), ("the same in Python", "4x"), ("`make matches`", "")]
    print_race(
        f"Ready clauses to triplets: clause-types/dev, {sized(len(corpora['Q']))} queries",
        *(
            Entrant(name, ran, f"{share:.1%} of pairs right", target)
            for (name, target), ran, share in zip(names, runs, shares, strict=True)
        ),
    )
    assert abs(shares[0] - shares[1]) <= 0.03


if __name__ == "__main__":
    main(pdfs_to_triplets, clause_types)
