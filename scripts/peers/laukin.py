"""Steps 1-4 of the LAUKIN paper with its own libraries: laukin.py CONTRACTS [--gtr MODEL] > matches."""

import argparse
import json
import re
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import bm25s
import numpy as np
import pymupdf
import Stemmer
from rapidfuzz import fuzz, process
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sentence_transformers import CrossEncoder, SentenceTransformer

Clause = dict[str, str]
TOP, DEPTH, K = 100, 10, 60


def extract(folder: Path) -> list[Clause]:
    texts = []
    for path in sorted(folder.rglob("*.pdf")):
        for page in pymupdf.open(path).pages():
            sentences = re.split(r"(?<=[.!?])\s+", " ".join(page.get_text().split()))
            texts += [sentence for sentence in sentences if len(sentence.split()) >= 10]
    return [{"id": f"{folder.name}-{n}", "corpus": folder.name, "text": t} for n, t in enumerate(texts)]


def deduplicate(clauses: list[Clause]) -> list[Clause]:
    texts = [clause["text"] for clause in clauses]
    near = process.cdist(texts, texts, scorer=fuzz.ratio, score_cutoff=90, dtype=np.uint8, workers=-1)
    clusters = connected_components(coo_matrix(near), directed=False)[1]
    longest: dict[int, int] = {}
    for index, cluster in enumerate(clusters):
        if cluster not in longest or len(texts[index]) > len(texts[longest[cluster]]):
            longest[cluster] = index
    return [clauses[index] for index in sorted(longest.values())]


def read_corpora(contracts: Path) -> list[list[Clause]]:
    corpora = []
    for path in sorted(contracts.iterdir()):
        if path.is_dir():
            corpora.append(deduplicate(extract(path)))
        elif path.suffix == ".jsonl":
            with path.open(encoding="utf-8") as lines:
                corpora.append([json.loads(line) for line in lines])
    return corpora


def by_bm25(queries: list[str], corpora: list[list[str]]) -> list[np.ndarray]:
    found, stemmer = [], Stemmer.Stemmer("english")
    for texts in corpora:
        index = bm25s.BM25()
        index.index(bm25s.tokenize(texts, stemmer=stemmer, show_progress=False), show_progress=False)
        terms = bm25s.tokenize(queries, stemmer=stemmer, show_progress=False)
        found.append(index.retrieve(terms, k=min(TOP, len(texts)), show_progress=False)[0])
    return found


def by_model(name: str, queries: list[str], corpora: list[list[str]]) -> list[np.ndarray]:
    model = SentenceTransformer(name, device="cpu")
    prompt = "query: " if "e5" in name else None
    asked, *vectors = (model.encode(t, prompt=prompt, normalize_embeddings=True) for t in [queries, *corpora])
    return [np.argsort(-(asked @ corpus.T), axis=1, kind="stable")[:, :TOP] for corpus in vectors]


def fuse(rankings: list[np.ndarray]) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            scores[int(hit)] += 1 / (K + rank)
    return sorted(scores, key=lambda hit: -scores[hit])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("--gtr", default="sentence-transformers/gtr-t5-base")
    parser.add_argument("--query", help="the corpus of queries (default: the smallest)")
    arguments = parser.parse_args()

    corpora = read_corpora(arguments.contracts)
    queries = min(corpora, key=lambda corpus: (corpus[0]["corpus"] != arguments.query, len(corpus)))
    corpora.remove(queries)
    asked, *texts = ([clause["text"] for clause in corpus] for corpus in [queries, *corpora])
    models = ["sentence-transformers/all-mpnet-base-v2", arguments.gtr]
    methods = [by_bm25(asked, texts), *(by_model(name, asked, texts) for name in models)]

    judge = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu")
    taken: list[set[int]] = [set(), set()]
    for number, query in enumerate(queries):
        fused = [fuse([method[side][number] for method in methods]) for side in (0, 1)]
        tops = ([hit for hit in fused[side] if hit not in taken[side]][:DEPTH] for side in (0, 1))
        if grid := list(product(*tops)):
            scores = judge.predict([(texts[0][a], texts[1][b]) for a, b in grid], show_progress_bar=False)
            first, second = grid[int(np.argmax(scores))]
            taken[0].add(first)
            taken[1].add(second)
            clauses = [query, corpora[0][first], corpora[1][second]]
            sys.stdout.write(json.dumps({"score": float(max(scores)), "clauses": clauses}) + "\n")


if __name__ == "__main__":
    main()
