"""Whether two cells spell the same name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

MAX_WORDS = 12
"""Only the start of a longer cell is compared."""
MAX_WORD_PAIRS = 16
"""Where more words differ, the cell is taken to be reworded, not respelled."""
MIN_WORD_LIKENESS = 0.65
MIN_ANCHOR = 0.85
"""Names that each have a word of their own must share about one whole word to be alike."""
COMMON_WORD_WEIGHT = 0.15

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORDS = re.compile(
    r"\d+|[\u3400-\u9fff]|[^\s\d!-@\[-`{-\xbf\u2000-\u2bff\u3000-\u303f\u3400-\u9fff]+"
)
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[A-\u02ff\u1e00-\u1eff]")
_NUMBER = re.compile(r"\d+|[ivx]+")


class Likeness(NamedTuple):
    share: float
    """From 0 to 1: how much of the two is the same words, or nearly the same."""
    is_substitution: bool = False
    """Each has a word that the other lacks."""


def has_letters(cell: str) -> bool:
    return _LETTER.search(cell) is not None


def is_transcribed(first: str, second: str) -> bool:
    """Whether one ends in Latin letters and the other in another script."""
    if first.isascii() and second.isascii():
        return False
    old, new = (_LETTER.search(cell[::-1]) for cell in (first, second))
    return bool(old and new and bool(_LATIN.match(old[0])) != bool(_LATIN.match(new[0])))


@lru_cache(maxsize=1 << 14)
def words_of(cell: str) -> tuple[str, ...]:
    """Without case, accents and punctuation. Each Chinese character is a word."""
    text = cell[: 20 * MAX_WORDS].casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return tuple(_WORDS.findall(text)[:MAX_WORDS])


def common_words(cells: Iterable[str]) -> set[str]:
    """Words such as Lake or MV, which too many of a column's cells have to tell them apart."""
    distinct = set(cells)
    counts = Counter(chain.from_iterable(map(set, map(words_of, distinct))))
    return {word for word, count in counts.items() if count > 1 and 10 * count > len(distinct)}


def likeness(first: str, second: str, common: Collection[str] = ()) -> Likeness:
    """Words may be in any order. Numbers are alike only if they are equal."""
    left, right = words_of(first), words_of(second)
    if "".join(left) == "".join(right):
        return Likeness(1.0)
    only_left = [word for word in left if word not in right]
    only_right = [word for word in right if word not in left]
    shared = sum([COMMON_WORD_WEIGHT if word in common else 1 for word in left if word in right])
    respelled, unmatched = 0.0, []
    if len(only_left) * len(only_right) > MAX_WORD_PAIRS:
        unmatched, only_left = only_left, []
    for word in only_left:
        alike, other = max([(_word_likeness(word, each), each) for each in only_right] or [(0, "")])
        if alike >= MIN_WORD_LIKENESS:
            only_right.remove(other)
            shared, respelled = shared + alike, respelled + 1 - alike
        else:
            unmatched.append(word)
    is_substitution = bool(unmatched and only_right)
    if not shared or (is_substitution and shared < MIN_ANCHOR):
        return Likeness(0.0, bool(left and right))
    extras = [
        sum([COMMON_WORD_WEIGHT if word in common else 1 for word in words])
        for words in (unmatched, only_right)
    ]
    share = sum([shared / (shared + respelled + extra) for extra in extras]) / 2
    return Likeness(min(share, 0.99), is_substitution)


def _word_likeness(first: str, second: str) -> float:
    if _NUMBER.fullmatch(first) or _NUMBER.fullmatch(second):
        return 0.0
    alike = max(
        OSA.normalized_similarity(first, second), Indel.normalized_similarity(first, second)
    )
    is_abbreviated = first.startswith(second) or second.startswith(first)
    return max(alike, MIN_WORD_LIKENESS) if is_abbreviated else alike
