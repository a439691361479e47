"""The paper's recipe beside the same in Python on all of clause-types/dev: within 3 points."""

from pathlib import Path

from harness import SIZE, Entrant, data, main, print_race, read_records, run, write_records
from recipes import all_three


def clause_types(folder: Path) -> None:
    contracts = folder / "contracts"
    contracts.mkdir()
    corpora = {name: read_records(data(f"clause-types/dev/{name}.jsonl")) for name in "QAB"}
    paths = [
        write_records(contracts / f"{name}.jsonl", all[:: round(1 / min(SIZE, 1))])
        for name, all in corpora.items()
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
        f"Ready clauses to triplets: clause-types/dev, {len(read_records(paths[0]))} queries",
        *(
            Entrant(name, ran, f"{share:.1%} of pairs right", target)
            for (name, target), ran, share in zip(names, runs, shares, strict=True)
        ),
    )
    assert abs(shares[0] - shares[1]) <= 0.03


if __name__ == "__main__":
    main(clause_types)
