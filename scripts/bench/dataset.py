"""partition, label, the dataset's scores and report on 10,000 matches; kappa beside scikit-learn's."""

import csv
import io
import random
from pathlib import Path

import spliced
from harness import COSTS, Command, Record, Run, main, print_table, run, sized, write_records
from sklearn.metrics import cohen_kappa_score

MATCHES = sized(10_000)


def matches() -> list[Record]:
    draw = random.Random(0)
    corpora = [spliced.clauses(MATCHES, seed, corpus) for seed, corpus in enumerate(["IN", "AU", "UK"])]
    return [
        {"score": draw.random() ** 3, "clauses": [{**c, "doc": str(draw.randrange(70))} for c in clauses]}
        for clauses in zip(*corpora, strict=True)
    ]


def answer(sheet: str, path: Path, seed: int) -> list[bool]:
    """Fill a sheet in as a labeller who slips one time in ten."""
    rows = list(csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff"), newline="")))
    slips = random.Random(seed)
    labels = [(number % 4 == 0) != (slips.random() < 0.1) for number in range(len(rows))]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows({**row, "equivalent": label} for row, label in zip(rows, labels, strict=True))
    return labels


def matches_to_report(folder: Path) -> None:
    runs: dict[str, Run] = {}

    def step(name: str, command: Command) -> Run:
        runs[name] = run([*command, "-q"], env={"LABELS": str(folder / "labels")})
        return runs[name]

    found, pairs = write_records(folder / "matches.jsonl", matches()), folder / "pairs"
    step("partition --by doc", ["partition", found, "--out", pairs, "--by", "doc"])
    step("partition", ["partition", found, "--out", pairs, "--bands", "5"])
    sheet = step("label export", ["label", "export", pairs / "test.jsonl"]).stdout
    labels = []
    for seed, name in enumerate(["first", "second"]):
        labels.append(answer(sheet, folder / "sheet.csv", seed))
        step("label import", ["label", "import", folder / "sheet.csv", "--labeller", name])
    step("label merge", ["label", "merge", pairs / "test.jsonl"])
    kappa = step("score agreement", ["score", "agreement", folder / "labels"]).records()[0]["kappa"]
    step("score dataset", ["score", "dataset", pairs])
    step("report", ["report", found])
    print_table(
        f"From {MATCHES:,} spliced matches to a dataset and a report; `label` works on the test split",
        ["", *COSTS],
        [[f"`{name}`", *ran.costs()] for name, ran in runs.items()],
    )
    assert abs(kappa - cohen_kappa_score(*labels)) < 1e-12


if __name__ == "__main__":
    main(matches_to_report)
