"""BM25 beside bm25s, fuse beside ranx, one query on a cached corpus, and clause search on ACORD."""

import random
from pathlib import Path
from statistics import fmean

import spliced
from harness import (
    COSTS,
    MINILM,
    Entrant,
    data,
    fetch,
    main,
    peer,
    print_race,
    print_table,
    run,
    sized,
    write_records,
)

CLAUSES, QUERIES = sized(37_000), sized(9_000)


def bm25(folder: Path) -> None:
    corpus = write_records(folder / "C.jsonl", spliced.clauses(CLAUSES))
    queries = write_records(folder / "Q.jsonl", spliced.clauses(QUERIES, 1, "Q"))
    ours = run(["retrieve", "-q", "--corpus", corpus, "--by", "bm25"], queries, repeat=3)
    theirs = run(peer("retrieve_bm25s", corpus), queries)
    expected = theirs.hits(10)
    overlap = fmean(len(top.keys() & expected[query].keys()) / 10 for query, top in ours.hits(10).items())
    print_race(
        f"BM25: the top 100 of {CLAUSES:,} spliced clauses for {QUERIES:,} queries",
        Entrant("`retrieve --by bm25`", ours),
        Entrant("bm25s with numba", theirs, f"top-10 overlap {overlap:.3f}", "5x (2x)"),
    )
    assert overlap > 0.9


def fusion(folder: Path) -> None:
    draw = random.Random(0)
    rankings = (
        spliced.ranking(
            f"q{query}", by, {f"d{d}": 1 / rank for rank, d in enumerate(draw.sample(range(300), 100), 1)}
        )
        for query in range(QUERIES)
        for by in "abc"
    )
    path = write_records(folder / "rankings.jsonl", rankings)
    ours = run(["fuse", "-q"], path, repeat=3)
    theirs = run(peer("fuse_ranx"), path)
    found, expected = ours.hits(), theirs.hits()
    gap = max(abs(score - found[query][id]) for query in expected for id, score in expected[query].items())
    print_race(
        f"Fusion: three seeded rankings of 100 hits for each of {QUERIES:,} queries",
        Entrant("`fuse`", ours),
        Entrant("ranx", theirs, f"scores within {gap:.0e}", "10x"),
    )
    assert gap < 1e-9


def one_query(folder: Path) -> None:
    corpus = write_records(folder / "C.jsonl", spliced.clauses(CLAUSES))
    fetch(MINILM)
    search = 'retrieve -q --corpus "$0" --query "$1" --with-text | fuse -q --top 10'
    cold, warm = (
        run(["sh", "-c", search, corpus, query], cache=folder / "cache")
        for query in ["governing law", "cap on liability for indirect loss"]
    )
    print_table(
        f"One query on {CLAUSES:,} spliced clauses: `retrieve --query | fuse`",
        ["embedding cache", *COSTS, "target"],
        [["cold", *cold.costs(), ""], ["holds the corpus", *warm.costs(), "0.5 s"]],
    )
    assert len(warm.records()[0]["hits"]) == 10


def acord(folder: Path) -> None:
    corpus, queries, gold = (
        data(f"acord/{name}") for name in ["corpus.jsonl", "queries.jsonl", "qrels/train.tsv"]
    )

    def ndcg(pipeline: str) -> float:
        command = f'retrieve -q --corpus "$0" {pipeline} | score ranking -q --judged-only --gold "$1"'
        ran = run(["bash", "-o", "pipefail", "-c", command, corpus, gold], queries, cache=folder)
        return 100 * ran.records()[0]["ndcg@10"]

    pipelines = {"BM25": "--by bm25", "MiniLM": f"--by {MINILM}", "`retrieve | fuse`": "| fuse -q"}
    # The second column ranks the whole corpus, so that every judged clause is in the ranking.
    figures = {
        name: [ndcg(f"{top} {steps}") for top in ["", "--top 9999"]] for name, steps in pipelines.items()
    }
    rows = [[name, *(f"{figure:.1f}" for figure in both)] for name, both in figures.items()]
    title = "nDCG@10 on ACORD's train split, judged clauses only"
    print_table(title, ["", "no flags", "`--top 9999`"], rows, "retrieve")
    assert all(fused > max(alone) for *alone, fused in zip(*figures.values(), strict=True))


if __name__ == "__main__":
    main(bm25, fusion, one_query, acord)
