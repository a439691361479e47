"""Embedding and cross-encoding beside sentence-transformers, ONNX Runtime int8 and OpenVINO int8."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import DATA, REPOSITORY, Record, print_table, read_records, run, write_records
from scipy.stats import spearmanr

PEER = [sys.executable, str(REPOSITORY / "scripts/peers/transformer.py")]
EMBEDDERS = {
    "sentence-transformers/all-mpnet-base-v2": 1000,
    "sentence-transformers/all-MiniLM-L6-v2": 2400,
    "intfloat/e5-small-v2": 1000,
}
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENGINES = ["torch", "onnx", "openvino"]
QUERIES = 100


def peer(engine: str, model: str, rows: list[Record], folder: Path) -> tuple[float, np.ndarray]:
    """The whole process is timed, but not the conversion of the model, which is done first."""
    converted = REPOSITORY / "target/converted" / engine / model
    texts, result = write_records(folder / "texts.jsonl", rows), folder / "result.npy"
    if engine != "torch" and not converted.exists():
        run([*PEER, "convert", engine, model, converted, texts])
    seconds = run([*PEER, "run", engine, model, converted, texts, result]).seconds
    return seconds, np.load(result)


def our_vectors(model: str, corpus: Path, folder: Path) -> np.ndarray:
    """Read from the cache, whose records are 12 bytes and a vector, in the order of the texts."""
    cache = folder / model
    run(["retrieve", "-q", "--corpus", corpus, "--by", model], corpus, env={"XDG_CACHE_HOME": str(cache)})
    [values] = cache.glob("clausekit/embeddings-*/*/values")
    return np.fromfile(values, dtype="<f4").reshape(len(read_records(corpus)), -1)[:, 3:]


def closeness(vectors: np.ndarray, exact: np.ndarray) -> str:
    tops = [np.argsort(-(v[:QUERIES] @ v[QUERIES:].T))[:, :10] for v in (vectors, exact)]
    overlap = np.mean([len(set(ours) & set(theirs)) for ours, theirs in zip(*tops, strict=True)]) / 10
    return f"cosine {(vectors * exact).sum(axis=1).mean():.4f}, top-10 overlap {overlap:.3f}"


def correlation(scores: np.ndarray, exact: np.ndarray) -> str:
    return f"Spearman {spearmanr(scores, exact).statistic:.4f}"


def compare(
    model: str,
    ours: tuple[float, np.ndarray],
    rows: list[Record],
    agreement: Callable[[np.ndarray, np.ndarray], str],
    folder: Path,
) -> None:
    results = {"clausekit": ours} | {engine: peer(engine, model, rows, folder) for engine in ENGINES}
    table = [
        [name, f"{seconds:.1f}", f"{seconds / ours[0]:.1f}x", agreement(result, results["torch"][1])]
        for name, (seconds, result) in results.items()
    ]
    print_table(f"{model}, {len(rows)} inputs", ["engine", "seconds", "ours is", "against f32"], table)


def main(folder: Path) -> None:
    files = [DATA / f"clause-types/dev/{name}.jsonl" for name in "QAB"]
    texts = list(dict.fromkeys(clause["text"] for file in files for clause in read_records(file)))
    for model, count in EMBEDDERS.items():
        clauses = [{"text": text} for text in texts[:count]]
        corpus = write_records(folder / "corpus.jsonl", clauses)
        seconds = run(["retrieve", "-q", "--corpus", corpus, "--by", model, "--query", texts[0]]).seconds
        compare(model, (seconds, our_vectors(model, corpus, folder)), clauses, closeness, folder)

    rankings = run(["retrieve", "-q", "--corpus", files[1], "--by", "bm25", "--top", "10"], files[0])
    ranked = write_records(folder / "rankings.jsonl", rankings.records())
    ours = run(["rerank", "-q", "--corpus", files[1]], ranked)
    text_of = {clause["id"]: clause["text"] for clause in read_records(files[1])}
    hits = [(ranking["query"], hit) for ranking in ours.records() for hit in ranking["hits"]]
    pairs = [{"text": query["text"], "second": text_of[hit["id"]]} for query, hit in hits]
    scores = np.array([hit["score"] for _, hit in hits])
    compare(CROSS_ENCODER, (ours.seconds, scores), pairs, correlation, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
