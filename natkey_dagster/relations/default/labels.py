"""Matching a header to the labels of relations or classes, in any of their languages."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from natkey_dagster.relations.default.postings import Postings
from natkey_dagster.relations.default.values import MAX_LENGTH, normalise, without_brackets

_STEM_LENGTH = 6
_ABBREVIATED = 0.7
"""What a header's word counts for if it is only the start of a label's word."""
_HUMP = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")
_FOOTNOTE = re.compile(r"\[[^\[\]]*\]|\(e?s\)")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|y|es|ed|e|(?<!s)s)$")
_FILLERS = {"of", "the", "in", "by", "on", "is", "has", "a"}


@lru_cache(maxsize=1 << 14)
def stems(header: str) -> tuple[str, ...]:
    """The words, cut so that `Released` meets `release` and `Director(s)` meets `directed`."""
    header = _HUMP.sub(" ", header[:MAX_LENGTH])
    words = normalise(_FOOTNOTE.sub("", header)).split()
    meaningful = [word for word in words if word not in _FILLERS] or words
    # Whether a column holds years or dates shows in its cells, whichever its header says.
    cut = (_ENDING.sub("", word)[:_STEM_LENGTH] for word in meaningful)
    return tuple(sorted({"dat" if stem == "year" else stem for stem in cut}))


@lru_cache(maxsize=1 << 14)
def header_key(header: str) -> str:
    """What headers that differ only in spelling, word order or unit have in common."""
    bare = without_brackets(header[:MAX_LENGTH]).partition(" in ")[0]
    return " ".join(stems(bare or header))


@dataclass(frozen=True)
class Labels:
    words: Postings
    """For a stem, the labels that have it, weighted by how rare it is."""
    totals: np.ndarray
    owners: np.ndarray
    """For each label, its relation or class."""
    count: int

    @classmethod
    def of(cls, labels: Sequence[Sequence[str]]) -> "Labels":
        """From the labels of each relation or class."""
        stemmed = [
            (owner, words)
            for owner, own in enumerate(labels)
            for words in sorted(set(map(stems, own)))
            if words
        ]
        uses = Counter(
            word for _, word in {(owner, word) for owner, words in stemmed for word in words}
        )
        rarity = {word: math.log(2 + len(labels) / count) for word, count in uses.items()}
        weights: dict[tuple[str, int], float] = {}
        for label, (_, words) in enumerate(stemmed):
            for word in words:
                weights |= {
                    (word[:end], label): _ABBREVIATED * rarity[word] for end in range(3, len(word))
                }
            weights |= {(word, label): rarity[word] for word in words}
        totals = np.array([sum(rarity[word] for word in words) for _, words in stemmed])
        owners = np.array([owner for owner, _ in stemmed], dtype=np.int32)
        return cls(Postings.of_texts(weights), totals, owners, len(labels))

    def match(self, header: str, key: str = "") -> np.ndarray:
        """Three rows, with a column for each relation or class.

        They are the share of the header that a label covers, the share of a label that the header
        covers, and the best geometric mean of the two, which is 1 for the same words.
        `key` is a further `header_key` to try.
        """
        best = np.zeros((3, self.count))
        for words in {stems(header), tuple(header_key(header).split()), tuple(key.split())}:
            found = self.words.find(words)
            # A word that no label has is taken to be of middling rarity.
            rarity = np.zeros(len(words))
            np.maximum.at(rarity, found.query, found.weights)
            rarity[rarity == 0] = math.log(2 + self.count) * 0.6
            labels, inverse = np.unique(found.ids, return_inverse=True)
            shared = np.bincount(inverse, found.weights)
            shares = np.minimum([shared / rarity.sum(), shared / self.totals[labels]], 1)
            for row, share in zip(best, [*shares, np.sqrt(shares.prod(axis=0))], strict=True):
                np.maximum.at(row, self.owners[labels], share)
        return best
