"""An embedding model or a cross-encoder on another engine.

transformer.py convert onnx|openvino MODEL FOLDER TEXTS
transformer.py run torch|onnx|openvino MODEL FOLDER TEXTS RESULT.npy

Each line of TEXTS has "text", and for a cross-encoder "second". The int8 engines run without PyTorch,
on batches of like length, as a user in a hurry would run them.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Batch = dict[str, np.ndarray]
BATCH = 8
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
        columns = zip(*((encodings[r].ids, encodings[r].attention_mask, encodings[r].type_ids) for r in rows), strict=True)
        yield rows, dict(zip(INPUTS, map(np.array, columns), strict=True))


def convert(engine: str, model: str, folder: Path, texts: list[Any]) -> None:
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification

    folder.mkdir(parents=True)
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

    samples = [batch for _, batch in batches(folder, texts[:128])]
    example = tuple(map(torch.from_numpy, samples[-1].values()))
    axes = {name: {0: "batch", 1: "tokens"} for name in INPUTS}
    exact = str(folder / "f32.onnx")
    torch.onnx.export(Network().eval(), example, exact, input_names=INPUTS, dynamic_axes=axes, dynamo=False)
    if engine == "onnx":
        from onnxruntime.quantization import QuantType, quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model

        optimize_model(exact).save_model_to_file(exact)
        options = {"DefaultTensorType": 1}
        quantize_dynamic(exact, folder / "int8.onnx", per_channel=True, weight_type=QuantType.QInt8, extra_options=options)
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
    if engine == "onnx":
        import onnxruntime

        session = onnxruntime.InferenceSession(folder / "int8.onnx")
        return lambda batch: session.run(None, {port.name: batch[port.name] for port in session.get_inputs()})[0]
    import openvino

    compiled = openvino.Core().compile_model(folder / "int8.xml", "CPU")
    return lambda batch: compiled({port.any_name: batch[port.any_name] for port in compiled.inputs})[0]


def predict(engine: str, model: str, folder: Path, texts: list[Any]) -> np.ndarray:
    if engine == "torch":
        loaded = load(model)
        return loaded.predict(texts) if "cross-encoder" in model else loaded.encode(texts)
    network, results = int8_network(engine, folder), {}
    for rows, batch in batches(folder, texts):
        output = network(batch)
        if output.ndim == 3:
            output = (output * batch["attention_mask"][:, :, None]).sum(axis=1)
            output /= np.linalg.norm(output, axis=1, keepdims=True)
        results.update(zip(rows, output, strict=True))
    return np.array([results[row] for row in range(len(texts))]).squeeze()


def main(action: str, engine: str, model: str, folder: str, file: str, result: str = "") -> None:
    rows = [json.loads(line) for line in Path(file).read_text().splitlines()]
    texts = [(row["text"], row["second"]) if "second" in row else prefix(model) + row["text"] for row in rows]
    if action == "convert":
        convert(engine, model, Path(folder), texts)
    else:
        np.save(result, predict(engine, model, Path(folder), texts))


if __name__ == "__main__":
    main(*sys.argv[1:])
