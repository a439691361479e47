"""Write tests/models: tiny random models of every family, and what the Python libraries give for them.

The tests hold the encoder to these figures, and to the same for the real models listed below.
"""

import json
import shutil
import tempfile
from pathlib import Path

import torch
import transformers as hf
from sentence_transformers import CrossEncoder, SentenceTransformer, models
from tokenizers import Tokenizer, normalizers, pre_tokenizers, processors
from tokenizers.models import WordLevel

FOLDER = Path(__file__).resolve().parents[1] / "tests/models"
QUERY = "The Supplier shall keep the Customer's information secret."
TEXTS = [
    "Each party must not disclose Confidential Information to any third party.",
    "This Agreement is governed by the laws of India.",
    "Fees of £12,750.00 (plus VAT) fall due within thirty days; naïve café invoices do not.",
    "The Contractor shall, at his own cost, insure the works " + "and every part of the site " * 120,
]
EMBEDDERS = {
    "sentence-transformers/all-MiniLM-L6-v2": None,
    "sentence-transformers/all-mpnet-base-v2": None,
    "intfloat/e5-small-v2": "query: ",
}
CROSS_ENCODERS = ["cross-encoder/ms-marco-MiniLM-L6-v2"]


def tiny_tokenizer() -> hf.PreTrainedTokenizerFast:
    words = sorted(set(" ".join([QUERY, *TEXTS]).lower().split()))
    vocabulary = {word: n for n, word in enumerate(["<s>", "<pad>", "</s>", "<unk>", *words])}
    tokenizer = Tokenizer(WordLevel(vocabulary, unk_token="<unk>"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> $B </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return hf.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", model_max_length=40)


def save_tiny(model: hf.PreTrainedModel, name: str) -> str:
    # Trained weights are far from their starting values, and biases far from zero.
    for parameter in model.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    model.save_pretrained(FOLDER / name)
    tiny_tokenizer().save_pretrained(FOLDER / name)
    return name


def tiny_cross_encoders() -> list[str]:
    shared = {"vocab_size": 64, "num_labels": 1, "max_position_embeddings": 42, "pad_token_id": 1}
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
    configs = {
        "roberta": hf.RobertaConfig(**shared, **sizes),
        "mpnet": hf.MPNetConfig(**shared, **sizes),
        "distilbert": hf.DistilBertConfig(**shared, dim=16, n_layers=2, n_heads=2, hidden_dim=24),
    }
    make = hf.AutoModelForSequenceClassification.from_config
    return [save_tiny(make(config), name) for name, config in configs.items()]


def with_dense(name: str, pooling: str, activation: torch.nn.Module) -> SentenceTransformer:
    network = models.Transformer(name)
    width = network.auto_model.config.hidden_size
    dense = models.Dense(width, 8, bias=False, activation_function=activation)
    modules = [network, models.Pooling(width, pooling), dense, models.Normalize()]
    return SentenceTransformer(modules=modules, device="cpu")


def cosines(model: SentenceTransformer, prompt: str | None = None) -> list[float]:
    vectors = model.encode([QUERY, *TEXTS], prompt=prompt, normalize_embeddings=True)
    return [round(float(cosine), 6) for cosine in vectors[1:] @ vectors[0]]


def logits(name: str) -> list[float]:
    model = CrossEncoder(name, device="cpu", activation_fn=torch.nn.Identity())
    return [round(float(logit), 6) for logit in model.predict([(QUERY, text) for text in TEXTS])]


def main() -> None:
    torch.manual_seed(0)
    shutil.rmtree(FOLDER, ignore_errors=True)
    tiny = tiny_cross_encoders()
    embedders = {name: cosines(SentenceTransformer(name), prompt) for name, prompt in EMBEDDERS.items()}
    embedders["tests/models/distilbert"] = cosines(SentenceTransformer(str(FOLDER / "distilbert")))

    sizes = {"vocab_size": 64, "d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 3}
    with tempfile.TemporaryDirectory() as scratch:
        gated = hf.T5EncoderModel(hf.T5Config(**sizes, feed_forward_proj="gated-gelu", pad_token_id=1))
        bare = shutil.move(FOLDER / save_tiny(gated, "t5-gated"), scratch)
        model = with_dense(str(bare), "cls", torch.nn.Tanh())
        model.save(str(FOLDER / "t5-gated"), create_model_card=False)
        embedders["tests/models/t5-gated"] = cosines(model)

        # gtr-t5-base's modules on t5-small. Only the modules are kept: the test adds the network.
        model = with_dense("google-t5/t5-small", "mean", torch.nn.Identity())
        model.save(f"{scratch}/gtr", create_model_card=False)
        network = shutil.ignore_patterns("tokenizer*", "spiece*", "special*")
        shutil.copytree(f"{scratch}/gtr", FOLDER / "t5-small-modules", ignore=network)
        for file in ["model.safetensors", "config.json"]:
            (FOLDER / "t5-small-modules" / file).unlink()
        t5_small = cosines(model)

    cross_encoders = {name: logits(name) for name in CROSS_ENCODERS}
    cross_encoders |= {f"tests/models/{name}": logits(str(FOLDER / name)) for name in tiny}
    expected = {"query": QUERY, "texts": TEXTS, "cosines": embedders, "logits": cross_encoders}
    (FOLDER / "expected.json").write_text(json.dumps(expected | {"t5-small": t5_small}, indent=1) + "\n")


if __name__ == "__main__":
    main()
