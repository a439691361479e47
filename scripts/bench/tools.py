"""The tools that have no peer: start-up, classify, and the make targets on real contracts."""

import shutil
from pathlib import Path

from harness import (
    COSTS,
    CROSS_ENCODER,
    MINILM,
    NER,
    REPOSITORY,
    SIZE,
    Command,
    data,
    fetch,
    figure,
    main,
    make,
    print_table,
    read_records,
    run,
    sized,
    step_costs,
    write_records,
)


def start_up(folder: Path) -> None:
    text = "The Supplier shall keep the Confidential Information secret for five years from today."
    (folder / "contract.txt").write_text(text)
    corpus, query = (
        write_records(folder / f"{name}.jsonl", [{"id": name, "corpus": name, "text": text}]) for name in "AQ"
    )
    bm25: Command = ["retrieve", "-q", "--corpus", corpus, "--by", "bm25"]
    ranking = run(bm25, query).save(folder / "ranking")
    pair = run(["pair", "-q", "--corpus", corpus], ranking).save(folder / "pair")
    labelled = write_records(folder / "labelled", [{"id": 1, "equivalent": True, "predicted": True}])
    commands: dict[str, tuple[Command, Path | None]] = {
        "pdf2clauses": ([folder / "contract.txt"], None),
        "dedup": ([], query),
        "vet": ([], query),
        "retrieve --by bm25": (["--corpus", corpus], query),
        "fuse": ([], ranking),
        "pair": (["--corpus", corpus], ranking),
        "partition": (["--out", folder / "pairs", "--labels", folder / "labels"], pair),
        "label export": ([pair, "--labels", folder / "exported"], None),
        "classify --by jaccard": ([], pair),
        "score labels": ([], labelled),
        "report": ([], pair),
    }
    runs = {
        name: run([*name.split(), "-q", *more], stdin, repeat=10) for name, (more, stdin) in commands.items()
    }
    rows = [
        [f"`{name}`", f"{1000 * ran.seconds:.1f}", f"{1000 * ran.cpu_seconds:.1f}"]
        for name, ran in runs.items()
    ]
    print_table(
        "Start-up: one record through a tool that needs no model (target: 20 ms)", ["", "ms", "CPU ms"], rows
    )


def equivalence(folder: Path) -> None:
    train = read_records(data("equivalence/train.jsonl"))
    train = train[: sized(len(train))]
    pairs = write_records(folder / "train.jsonl", train)
    fetch(MINILM)
    classified = run(["classify", "-q"], pairs)
    trained = run(["classify", "train", "-q", pairs, "--out", folder / "model"])

    # The quick stage alone: the clauses are embedded already, and each takes part in many pairs.
    corpus, queries = (data(f"clause-types/dev/{name}.jsonl") for name in "BA")
    rankings = run(
        ["retrieve", "-q", "--corpus", corpus, "--by", MINILM, "--top", "200"], queries, cache=folder
    )
    rerank: Command = ["rerank", "-q", "--corpus", corpus, "--by", "equivalence", "--depth", "200"]
    reranked = run(rerank, rankings.save(folder / "rankings"), repeat=2, cache=folder)
    rows = [
        [name, f"{count:,}", *ran.costs(), f"{count / ran.seconds:,.0f}", target]
        for name, count, ran, target in [
            ("`classify`", len(classified.records()), classified, "200"),
            ("`classify train`", len(train), trained, ""),
            (
                "`rerank --by equivalence`, warm cache",
                sum(map(len, reranked.hits().values())),
                reranked,
                "50,000",
            ),
        ]
    ]
    print_table("The model of equivalence", ["", "pairs", *COSTS, "pairs a second", "target"], rows)
    assert len(classified.records()) == len(train)


def make_targets(folder: Path) -> None:
    contracts = data("contracts") if SIZE >= 1 else REPOSITORY / "tests/contracts"
    ours, theirs = (max((REPOSITORY / "tests/contracts" / name).glob("*.pdf")) for name in ["IN", "UK"])
    labelled = f"PAIRS_FROM={data('equivalence')}"
    targets = {
        "matches": [],
        "matches, with nothing to do": [],
        "dataset": [],
        "report": [],
        "export-dev": ["LABELLER=bench"],
        "predict-dev": [labelled],
        "score-dev": [labelled],
        "leaderboard, with no transformer to train": [labelled, "ENTRIES=majority jaccard reranker shipped"],
        "review, of one sample against another": [f"DOC={ours}", f"AGAINST={theirs}"],
    }
    fetch(MINILM, NER, CROSS_ENCODER)
    common = [f"CONTRACTS={contracts}", "QUERY=IN", f"NO_OCR={int(not shutil.which('tesseract'))}"]
    rows = []
    for name, settings in targets.items():
        target, *note = name.split(",")
        ran = make(folder, target, *common, *settings)
        rows.append([",".join([f"**`make {target}`**", *note]), *ran.costs()])
        if len(steps := step_costs(ran)) > 1:
            rows += [[f"`{step}`", "", figure(cpu), f"{mb:,.0f}"] for step, (cpu, mb) in steps.items()]
    clauses = sum(len(read_records(path)) for path in folder.glob("out/raw/*.jsonl"))
    matches = len(read_records(folder / "out/matches.jsonl"))
    print_table(
        f"Make targets, one after another: {clauses:,} clauses of real contracts, {matches:,} matches",
        ["", *COSTS],
        rows,
    )


if __name__ == "__main__":
    main(start_up, equivalence, make_targets)
