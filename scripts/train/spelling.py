"""Print the word list that pdf2clauses mends hyphens and ligatures with.

    python scripts/train/spelling.py $DATA/cuad/train.json > crates/extract/src/spelling/lexicon.txt

It holds the words and compounds found in at least three of the contracts. Of "set-off" and "setoff"
only the commoner stays.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    contracts: Counter[str] = Counter()
    for contract in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["data"]:
        text = contract["paragraphs"][0]["context"].lower()
        contracts.update(set(re.findall(r"(?<![\w-])(?<!- )[a-z]{2,}(?:-[a-z]{2,})?(?![\w-])", text)))
    rarer = {min(word, word.replace("-", ""), key=contracts.__getitem__) for word in contracts if "-" in word}
    print("\n".join(sorted(word for word, count in contracts.items() if count >= 3 and word not in rarer)))


if __name__ == "__main__":
    main()
