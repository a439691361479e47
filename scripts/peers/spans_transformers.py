"""Each question's best span by extractive question answering: spans_transformers.py MODEL < CUAD.json"""

import json
import sys

import torch
from timing import working
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

MODEL = sys.argv[1]
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForQuestionAnswering.from_pretrained(MODEL).eval()


def best_span(question: str, text: str) -> dict[str, float]:
    """The span with the highest start and end logits, and its probability within its window."""
    windows = tokenizer(
        question, text, truncation="only_second", max_length=384, stride=128, return_overflowing_tokens=True
    )
    found = []
    for window in windows.encodings:
        output = model(torch.tensor([window.ids]))
        starts, ends = output.start_logits[0], output.end_logits[0]
        in_text = torch.tensor([sequence == 1 for sequence in window.sequence_ids])
        allowed = (in_text[:, None] & in_text[None, :]).triu()
        logits = (starts[:, None] + ends[None, :]).masked_fill(~allowed, -torch.inf)
        first, last = divmod(int(logits.argmax()), len(in_text))
        in_text[0] = True
        probability = (logits.max() - starts[in_text].logsumexp(0) - ends[in_text].logsumexp(0)).exp()
        start = window.word_to_chars(window.word_ids[first], 1)[0]
        end = window.word_to_chars(window.word_ids[last], 1)[1]
        found.append((float(logits.max()), {"start": start, "end": end, "probability": float(probability)}))
    return max(found, key=lambda pair: pair[0])[1]


if __name__ == "__main__":
    with torch.no_grad(), working():
        for contract in json.load(sys.stdin)["data"]:
            (paragraph,) = contract["paragraphs"]
            for asked in paragraph["qas"]:
                print(json.dumps({"id": asked["id"], **best_span(asked["question"], paragraph["context"])}))
