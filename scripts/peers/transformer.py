"""An embedding model or a cross-encoder on another engine.

transformer.py convert onnx|openvino MODEL FOLDER TEXTS
transformer.py run torch|onnx|openvino MODEL FOLDER TEXTS RESULT.npy

Each line of TEXTS has "text", and for a cross-encoder "second". The int8 engines run without PyTorch,
on batches of like length and a batch on each core, as a user in a hurry would run them.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import get_ident
from typing import Any

import numpy as np
from timing import working

Batch = dict[str, np.ndarray]
BATCH = 8
CORES = os.cpu_count() or 1
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def prefix(model: str) -> str:
    return "query: " if "e5" in model else ""


def load(model: str) -> Any:  # noqa: ANN401
    from sentence_transformers import CrossEncoder, SentenceTransformer

    return (CrossEncoder if "cross-encoder" in model else SentenceTransformer)(model, device="cpu")


def batches(folder: Path, texts: list[Any]) -> Iterator[tuple[list[int], Batch]]:
    from tokenizers import Tokenizer

    encodings = Tokenizer.from_file(str(folder / "tokenizer.json")).encode_batch(texts)
    order = sorted(range(len(texts)), key=lambda row: len(encodings[row]))
    padding = json.loads((folder / "padding.json").read_text())
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        for row in rows:
            encodings[row].pad(len(encodings[rows[-1]]), pad_id=padding)
        columns = zip(
            *((encodings[r].ids, encodings[r].attention_mask, encodings[r].type_ids) for r in rows),
            strict=True,
        )
        yield rows, dict(zip(INPUTS, map(np.array, columns), strict=True))


def convert(engine: str, model: str, folder: Path, texts: list[Any]) -> None:
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification

    folder.mkdir(parents=True, exist_ok=True)
    loaded = load(model)
    tokenizer = loaded.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(getattr(loaded, "max_seq_length", 512))
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "padding.json").write_text(str(loaded.tokenizer.pad_token_id))
    kind = AutoModelForSequenceClassification if "cross-encoder" in model else AutoModel

    class Network(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.inner = kind.from_pretrained(model, attn_implementation="eager")

        def forward(self, ids: torch.Tensor, mask: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
            return self.inner(input_ids=ids, attention_mask=mask, token_type_ids=types)[0]

    samples = [batch for _, batch in batches(folder, texts)]
    example = tuple(map(torch.from_numpy, samples[-1].values()))
    axes = {name: {0: "batch", 1: "tokens"} for name in INPUTS}
    exact = str(folder / "f32.onnx")
    module = Network().eval()
    torch.onnx.export(module, example, exact, input_names=INPUTS, dynamic_axes=axes, dynamo=False)
    if engine == "onnx":
        from onnxruntime.quantization import QuantType, quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model

        config = module.inner.config
        sizes = {"num_heads": config.num_attention_heads, "hidden_size": config.hidden_size}
        optimize_model(exact, **sizes).save_model_to_file(exact)
        options = {"DefaultTensorType": 1}
        quantize_dynamic(
            exact, folder / "int8.onnx", per_channel=True, weight_type=QuantType.QInt8, extra_options=options
        )
    else:
        import nncf
        import openvino

        network = openvino.Core().read_model(exact)
        names = [port.any_name for port in network.inputs]
        data = nncf.Dataset(samples, lambda batch: {name: batch[name] for name in names})
        quantised = nncf.quantize(network, data, model_type=nncf.ModelType.TRANSFORMER)
        openvino.save_model(quantised, folder / "int8.xml")
    Path(exact).unlink()


def int8_network(engine: str, folder: Path) -> Callable[[Batch], np.ndarray]:
    """It works on one core, and may be called from several threads."""
    if engine == "onnx":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
        names = [port.name for port in session.get_inputs()]
        return lambda batch: session.run(None, {name: batch[name] for name in names})[0]
    import openvino

    compiled = openvino.Core().compile_model(folder / "int8.xml", "CPU", {"NUM_STREAMS": str(CORES)})
    names = [port.any_name for port in compiled.inputs]
    request = cache(lambda _thread: compiled.create_infer_request())
    return lambda batch: request(get_ident()).infer({name: batch[name] for name in names})[0]


def predict(engine: str, model: str, folder: Path, texts: list[Any]) -> np.ndarray:
    if engine == "torch":
        loaded = load(model)
        with working():
            return loaded.predict(texts) if "cross-encoder" in model else loaded.encode(texts)
    network = int8_network(engine, folder)
    results: dict[int, np.ndarray] = {}

    def work(rows: list[int], batch: Batch) -> None:
        output = network(batch)
        if output.ndim == 3:
            output = np.einsum("btc,bt->bc", output, batch["attention_mask"].astype(np.float32))
            output /= np.linalg.norm(output, axis=1, keepdims=True)
        results.update(zip(rows, output, strict=True))

    with working(), ThreadPool(CORES) as pool:
        pool.starmap(work, batches(folder, texts), chunksize=1)
    return np.array([results[row] for row in range(len(texts))]).squeeze()


def main(action: str, engine: str, model: str, folder: str, file: str, result: str = "") -> None:
    rows = [json.loads(line) for line in Path(file).read_text().splitlines()]
    texts = [(row["text"], row["second"]) if "second" in row else prefix(model) + row["text"] for row in rows]
    if action == "convert":
        # The folder appears whole or not at all.
        convert(engine, model, Path(f"{folder}.draft"), texts)
        Path(f"{folder}.draft").rename(folder)
    else:
        np.save(result, predict(engine, model, Path(folder), texts))


if __name__ == "__main__":
    main(*sys.argv[1:])
