"""Write crates/english/data/lexicon.txt: ordinary English words, grouped by their traits.

Needs Debian's wamerican, wbritish and wordnet-base, and CUAD's training contracts:

    python scripts/train/english.py $DATA/cuad/train.json > crates/english/data/lexicon.txt
"""

import json
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

DICTIONARIES = [Path("/usr/share/dict/american-english"), Path("/usr/share/dict/british-english")]
WORDNET = Path("/usr/share/wordnet")
# In how many contracts a lower-case word must occur to be a word at all, and to be everyday in them.
ORDINARY, EVERYDAY = 4, 8
US_SPELLINGS = [("is(?=e|ing|ation)", "iz"), ("our", "or"), ("ence", "ense"), ("tre", "ter"), ("mme", "m")]


def contract_counts(cuad: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for contract in json.loads(cuad.read_text(encoding="utf-8"))["data"]:
        # Whole words only: the parts of an e-mail or web address are names.
        text = contract["paragraphs"][0]["context"]
        counts.update(set(re.findall(r"(?<=[ (-])[a-z]+(?=[,;:)]?\s|\.\s)", text)))
    return counts


def entries(name: str) -> Iterator[list[str]]:
    lines = (WORDNET / name).read_text(encoding="utf-8").splitlines()
    return (line.split() for line in lines if not line.startswith(" "))


def spellings(pos: str) -> Iterator[str]:
    """WordNet's words in their own letter case."""
    return (e[4 + 2 * n] for e in entries(f"data.{pos}") for n in range(int(e[3], 16)))


def stems(word: str, ending: str) -> set[str]:
    """What `word` would be without `ending`: carries, hoped, stopped."""
    stem = word.removesuffix(ending)
    if stem == word:
        return set()
    if ending == "s":
        return {stem, re.sub("ies$", "y", word), re.sub("(?<=[sxzho])es$", "", word)} - {word}
    return {stem, stem + "e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)}


class WordNet:
    def __init__(self) -> None:
        self.lemmas = {pos: {e[0] for e in entries(f"index.{pos}")} for pos in ["noun", "verb", "adj", "adv"]}
        self.irregular = {e[0] for e in entries("verb.exc")}
        self.uses: Counter[tuple[str, bool]] = Counter()
        for key, _, count in entries("cntlist.rev"):
            lemma, sense = key.split("%")
            self.uses[lemma, sense[0] == "2"] += int(count)
        # Adjectives that take a capital name a people, not a party: Indian, Scottish.
        peoples = {w.lower() for w in spellings("adj") if re.fullmatch("[A-Z][a-z]+(an|ese|ch|sh|ic|ek)", w)}
        self.peoples = peoples | {w + "s" for w in peoples if w.endswith("an")}
        # Short words that only WordNet knows are more often names in a contract.
        self.long_words = {w for pos in self.lemmas for w in spellings(pos) if re.fullmatch("[a-z]{8,}", w)}

    def traits(self, word: str) -> str:
        verbs = self.lemmas["verb"]
        singulars = {word} | stems(word, "s")
        found = {
            "n": singulars & self.lemmas["noun"],
            "a": word in self.lemmas["adj"],
            "r": word in self.lemmas["adv"],
            "v": word in verbs,
            "s": stems(word, "s") & verbs,
            "d": stems(word, "ed") & verbs or (word in self.irregular and not word.endswith(("ing", "s"))),
            "g": stems(word, "ing") & verbs,
            "m": any(self.uses[w, True] > self.uses[w, False] for w in singulars),
            "j": word in self.peoples,
        }
        return "".join(trait for trait, holds in found.items() if holds)


def main() -> None:
    listed = {w for path in DICTIONARIES for w in path.read_text(encoding="utf-8").split()}
    counts, wordnet = contract_counts(Path(sys.argv[1])), WordNet()
    words = {w for w in listed if re.fullmatch("[a-z]+", w)} | wordnet.peoples
    in_contracts = {w for w, n in counts.items() if n >= ORDINARY and len(w) > 4}
    words |= {w for w in in_contracts | wordnet.long_words if w.title() not in listed}
    groups = defaultdict(list)
    for word in sorted(words):
        variants = [word, *(re.sub(british, american, word) for british, american in US_SPELLINGS)]
        everyday = max(counts[variant] for variant in variants) >= EVERYDAY
        groups["-" + wordnet.traits(word) + "e" * everyday + "p" * (word.title() in listed)].append(word)
    for traits, members in sorted(groups.items()):
        for line in textwrap.wrap(" ".join(members), 2000):
            print(traits, line)


if __name__ == "__main__":
    main()
