"""Embedding and cross-encoding beside sentence-transformers, ONNX Runtime int8 and OpenVINO int8."""

import math
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import spliced
from harness import (
    CROSS_ENCODER,
    E5,
    MINILM,
    MPNET,
    REPOSITORY,
    Command,
    Entrant,
    Record,
    Run,
    data,
    fetch,
    main,
    peer,
    print_race,
    print_table,
    read_records,
    run,
    sized,
    write_records,
)
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from scipy.stats import spearmanr
from tokenizers import Tokenizer

Result = tuple[Run, np.ndarray]
Engine = Callable[[Mapping[str, str]], Result]
# Figures that are 1 where two results agree, and the least that ours may have.
Agreement = Callable[[np.ndarray, np.ndarray], dict[str, float]]
LEAST = {"cosine": 0.995, "top-10 overlap": 0.95, "Spearman": 0.995}

AVX2 = {"CLAUSEKIT_KERNEL": "avx2"}
CALIBRATION_TEXTS = 128


def their_engine(engine: str, model: str, rows: list[Record], folder: Path) -> Engine:
    """The conversion to int8 is done once, on other texts than the timed ones, and is not timed."""
    converted, result = REPOSITORY / "target/converted" / engine / model, folder / "result.npy"
    if engine != "torch" and not converted.exists():
        texts = spliced.sentences()[::-97]
        samples = (dict(zip(rows[0], texts[at:], strict=False)) for at in range(CALIBRATION_TEXTS))
        run(peer("transformer", "convert", engine, model, converted, write_records(folder / "few", samples)))
    command = peer(
        "transformer", "run", engine, model, converted, write_records(folder / "all", rows), result
    )
    return lambda env: (run(command, env=env), np.load(result))


def calibrated(tool: Command, folder: Path, env: Mapping[str, str]) -> Path:
    """A cache with no embeddings, but with the model's calibration: that is our conversion to int8."""
    cache, clause = Path(tempfile.mkdtemp(dir=folder)), {"id": "1", "corpus": "A", "text": "Pay."}
    # One record that is both a query and a ranking.
    record = write_records(folder / "one", [clause | {"query": clause, "hits": [clause | {"score": 0}]}])
    run([*tool, "-q", "--corpus", record], record, env=env, cache=cache)
    for embeddings in cache.glob("clausekit/embeddings-*"):
        shutil.rmtree(embeddings)
    return cache


def our_embedder(model: str, rows: list[Record], folder: Path) -> Engine:
    corpus = write_records(folder / "corpus.jsonl", rows)

    def embed(env: Mapping[str, str]) -> Result:
        cache = calibrated(["retrieve", "--by", model], folder, env)
        command: Command = ["retrieve", "-q", "--corpus", corpus, "--by", model]
        ran = run([*command, f"--query={rows[0]['text']}"], env=env, cache=cache)
        # The cache holds the vectors in the order of the texts, each after 12 bytes.
        [values] = cache.glob("clausekit/embeddings-*/*/values")
        return ran, np.fromfile(values, dtype="<f4").reshape(len(rows), -1)[:, 3:]

    return embed


def closeness(vectors: np.ndarray, exact: np.ndarray) -> dict[str, float]:
    tops = (np.argsort(-(each @ each.T))[:, 1:11] for each in (vectors, exact))
    overlap = np.mean([len(set(ours) & set(theirs)) for ours, theirs in zip(*tops, strict=True)]) / 10
    return {"cosine": (vectors * exact).sum(axis=1).mean(), "top-10 overlap": float(overlap)}


def correlation(scores: np.ndarray, exact: np.ndarray) -> dict[str, float]:
    return {"Spearman": spearmanr(scores, exact).statistic}


def race(title: str, results: dict[str, Result], agreement: Agreement, int8_target: str = "") -> None:
    """The first result is ours, and the second the one in f32."""
    _, (_, exact), *_ = results.values()
    targets = {"sentence-transformers": "6x", "ONNX Runtime": int8_target, "OpenVINO": int8_target}
    figures = {name: agreement(result, exact) for name, (_, result) in results.items()}
    entrants = []
    for name, (ran, result) in results.items():
        words = ", ".join(f"{measure} {value:.4f}" for measure, value in figures[name].items())
        entrants.append(Entrant(name, ran, "" if result is exact else words, targets.get(name, "")))
    print_race(title, *entrants)
    ours = [found for name, found in figures.items() if name.startswith("clausekit")]
    assert all(value >= LEAST[measure] for found in ours for measure, value in found.items())


def every_engine(ours: Engine, model: str, rows: list[Record], folder: Path) -> dict[str, Result]:
    fetch(model)
    results = {"clausekit": ours({})}
    for name, engine in [
        ("sentence-transformers", "torch"),
        ("ONNX Runtime", "onnx"),
        ("OpenVINO", "openvino"),
    ]:
        results[name] = their_engine(engine, model, rows, folder)({})
    results["clausekit, AVX2 only"] = ours(AVX2)
    return results


def sentences(count: int) -> list[Record]:
    distinct = list(dict.fromkeys(spliced.sentences()))
    return [{"text": text} for text in distinct[:: len(distinct) // count][:count]]


def operations(model: str, rows: list[Record], max_tokens: int) -> int:
    """A product and a sum for each token and each weight of the linear layers."""
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    tokens = sum(map(len, tokenizer.encode_batch([row["text"] for row in rows])))
    with safe_open(hf_hub_download(model, "model.safetensors"), "numpy") as file:
        shapes = [file.get_slice(name).get_shape() for name in file.keys() if ".layer." in name]
    return 2 * tokens * sum(math.prod(shape) for shape in shapes if len(shape) == 2)


def embedding(folder: Path) -> None:
    rates = {}
    for model, count, max_tokens in [(MPNET, 400, 384), (MINILM, 2400, 256)]:
        rows, name = sentences(sized(count)), Path(model).name
        results = every_engine(our_embedder(model, rows, folder), model, rows, folder)
        race(f"Embedding with {name}: {len(rows):,} sentences of CUAD", results, closeness, "1.5x")
        rates[name] = operations(model, rows, max_tokens) / results["clausekit"][0].cpu_seconds
    run(["rustc", "-O", "--edition=2024", "-o", folder / "peak", REPOSITORY / "scripts/peers/int8_peak.rs"])
    if peak := float(run([folder / "peak"]).stdout or 0):
        rates["the VNNI instruction alone"] = peak
        shares = [[name, f"{rate / 1e9:,.0f}", f"{rate / peak:.0%}"] for name, rate in rates.items()]
        print_table("Share of a core's int8 peak, whole process", ["", "GOP a CPU second", "share"], shares)


def prefixed_embedding(folder: Path) -> None:
    rows = sentences(sized(400))
    fetch(E5)
    engines = {
        "clausekit": our_embedder(E5, rows, folder),
        "sentence-transformers": their_engine("torch", E5, rows, folder),
    }
    results = {name: engine({}) for name, engine in engines.items()}
    race(f"Embedding with {Path(E5).name}: {len(rows):,} sentences of CUAD", results, closeness)


def cross_encoding(folder: Path) -> None:
    corpus = data("clause-types/dev/A.jsonl")
    queries = write_records(folder / "queries", read_records(data("clause-types/dev/Q.jsonl"))[: sized(100)])
    rankings = run(["retrieve", "-q", "--corpus", corpus, "--by", "bm25", "--top", "10"], queries)
    edges = [(ranking["query"], hit["id"]) for ranking in rankings.records() for hit in ranking["hits"]]
    texts = {clause["id"]: clause["text"] for clause in read_records(corpus)}
    rows = [{"text": query["text"], "second": texts[id]} for query, id in edges]

    def ours(env: Mapping[str, str]) -> Result:
        cache = calibrated(["rerank"], folder, env)
        ran = run(
            ["rerank", "-q", "--corpus", corpus], rankings.save(folder / "rankings"), env=env, cache=cache
        )
        scores = ran.hits()
        return ran, np.array([scores[query["id"]][id] for query, id in edges])

    results = every_engine(ours, CROSS_ENCODER, rows, folder)
    race(
        f"Reranking with {Path(CROSS_ENCODER).name}: {len(rows):,} pairs of CUAD's clauses",
        results,
        correlation,
        "2x",
    )


if __name__ == "__main__":
    main(embedding, prefixed_embedding, cross_encoding)
