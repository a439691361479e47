"""make matches at the paper's size, and with corpora ten times as large and the same queries."""

from itertools import islice
from pathlib import Path

import spliced
from harness import MINILM, Run, fetch, figure, main, make, print_table, run, sized, step_costs, write_records

RAW = {"IN": sized(10_000), "AU": sized(51_000), "UK": sized(49_000)}
CLAUSES_A_CONTRACT = 500
# CUAD's longest "sentences" are tables and lists, which extraction would have cut up.
MOST_WORDS = 80


def write_contracts(folder: Path, times: int) -> int:
    """Text files with a clause in each paragraph."""
    counts = {corpus: count * (1 if corpus == "IN" else times) for corpus, count in RAW.items()}
    for seed, (corpus, count) in enumerate(counts.items()):
        (folder / corpus).mkdir(parents=True)
        texts = (clause["text"] for clause in spliced.clauses(count, seed, most_words=MOST_WORDS))
        for start in range(0, count, CLAUSES_A_CONTRACT):
            text = "\n\n".join(islice(texts, CLAUSES_A_CONTRACT))
            (folder / corpus / f"{start}.txt").write_text(text, encoding="utf-8")
    return sum(counts.values())


def lines(*paths: Path) -> int:
    return sum(path.read_bytes().count(b"\n") for path in paths)


def measure(folder: Path, times: int) -> tuple[list[int], Run, dict[str, tuple[float, float]]]:
    written = write_contracts(folder / "contracts", times)
    ran = make(folder, "matches", f"CONTRACTS={folder}/contracts", "QUERY=IN")
    queries, *corpora = (folder / f"out/clauses/{corpus}.jsonl" for corpus in RAW)
    # With the embeddings in the cache, what is left of retrieve is the search.
    search: list[str | Path] = ["retrieve", "-q", "--corpus", *corpora, "--by"]
    apart = {
        "`retrieve`, BM25 alone": run([*search, "bm25"], queries),
        "`retrieve`, dense search alone": run([*search, MINILM], queries, cache=folder / "cache"),
        "`dedup --plain`": run(["dedup", "-q", "--plain", *folder.glob("out/raw/*.jsonl")]),
        "`make matches`, with nothing to do": make(folder, "matches", f"CONTRACTS={folder}/contracts"),
    }
    costs = {"**`make matches`**": (ran.cpu_seconds, ran.peak_mb)}
    costs |= {f"`{step}`": cost for step, cost in step_costs(ran).items()}
    costs |= {name: (one.cpu_seconds, one.peak_mb) for name, one in apart.items()}
    return [written, lines(*corpora), lines(queries), lines(folder / "out/matches.jsonl")], ran, costs


def make_matches(folder: Path) -> None:
    fetch(MINILM)
    sizes = {"base": measure(folder / "1", 1), "ten times": measure(folder / "10", 10)}
    print_table(
        "`make matches` on spliced contracts (target at the paper's size: 600 s, 2,000 MB)",
        ["size", "raw clauses", "searched", "queries", "matches", "seconds"],
        [
            [name, *(f"{n:,}" for n in counts), figure(ran.seconds)]
            for name, (counts, ran, _) in sizes.items()
        ],
    )
    small, large = (costs for _, _, costs in sizes.values())
    print_table(
        "Each step as the corpora grow tenfold (target: 15x)",
        ["", "CPU seconds", "at ten times", "growth", "MB", "at ten times"],
        [
            [
                step,
                figure(cpu),
                figure(large[step][0]),
                f"{large[step][0] / cpu:.1f}x",
                f"{mb:,.0f}",
                f"{large[step][1]:,.0f}",
            ]
            for step, (cpu, mb) in small.items()
        ],
    )
    assert all(matches > queries / 2 for (*_, queries, matches), _, _ in sizes.values())


def gram_index(folder: Path) -> None:
    clauses = write_records(folder / "clauses.jsonl", spliced.clauses(sized(100_000)))
    # Under 90 the search is complete, and this is too close to 90 to admit another pair.
    thresholds = {"the 4-gram index": "90", "a complete search": "89.99999"}
    kept = {
        name: len(run(["dedup", "-q", "--plain", "--threshold", at], clauses).records())
        for name, at in thresholds.items()
    }
    print_table(f"`dedup --plain` on {lines(clauses):,} spliced clauses", ["", "kept"], kept.items(), "dedup")
    assert max(kept.values()) <= 1.001 * min(kept.values())


if __name__ == "__main__":
    main(gram_index, make_matches)
