"""The paper's near-duplicate rule with rapidfuzz's cdist: clauses on stdin, the kept ones on stdout."""

import json
import sys

import numpy as np
from rapidfuzz import fuzz, process
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

ROWS = 2000


def kept(texts: list[str]) -> list[int]:
    """The longest, then the earliest, of each cluster. Each pair is compared once."""
    edges = []
    for start in range(0, len(texts), ROWS):
        rows, columns = texts[start : start + ROWS], texts[start:]
        ratios = process.cdist(rows, columns, scorer=fuzz.ratio, score_cutoff=90, dtype=np.uint8, workers=-1)
        edges.append(np.argwhere(ratios) + start)
    first, second = np.concatenate(edges).T
    graph = coo_matrix((np.ones(len(first)), (first, second)), shape=(len(texts), len(texts)))
    _, clusters = connected_components(graph, directed=False)
    best: dict[int, int] = {}
    for at in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
        best.setdefault(clusters[at], at)
    return sorted(best.values())


if __name__ == "__main__":
    lines = sys.stdin.readlines()
    sys.stdout.writelines(lines[at] for at in kept([json.loads(line)["text"] for line in lines]))
