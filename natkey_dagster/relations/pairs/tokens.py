"""Cells, headers and titles as hashed tokens."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from natkey_dagster.relations.default.labels import stems
from natkey_dagster.relations.default.values import normalise
from natkey_dagster.tables.memo import Memo

MAX_LENGTH = 100
_WORDS = 5
_REPEATS = re.compile(r"(?<=[ax])[ax]+|(?<=AA)A+")
_DIGITS = re.compile(r"\d")

Tokens = tuple[int, ...]


class Cell(NamedTuple):
    name: int
    """The whole text, or 0 for a number."""
    words: Tokens
    forms: Tokens
    """How it is written, whatever it says."""
    is_name: bool
    """Whether it could name an entity, as a number or a sentence could not."""


class _CharacterClasses(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        letter = "A" if char.isupper() else "a" if char.islower() else "x"
        self[code] = letter if char.isalpha() else "9" if char.isdigit() else char
        return self[code]


_CLASSES = _CharacterClasses()
_HASHES = Memo(lambda text: xxh3_64_intdigest(text.encode(errors="replace")), capacity=10_000_000)


def hashed(texts: Iterable[str]) -> Tokens:
    return tuple(map(_HASHES.__getitem__, texts))


@lru_cache(maxsize=1 << 16)
def read_cell(text: str, link: str = "") -> Cell:
    """The page that a cell links to names it better than its text, as in `Emma (1996 film)`."""
    classes = (text or link).translate(_CLASSES)
    forms, letters, digits = _read_classes(classes, (text or link)[0] if classes[:1] == "9" else "")
    if not (letters or link):
        return Cell(0, (), forms, False)
    name, *words = hashed(name_and_words(link or text))
    is_name = bool(link) or (letters > digits and text.count(" ") < 12)
    return Cell(name, tuple(words), forms, is_name)


@lru_cache(maxsize=1 << 16)
def _read_classes(classes: str, first_digit: str) -> tuple[Tokens, int, int]:
    """A text's forms, and its counts of letters and digits. Many texts share them."""
    shape = _REPEATS.sub("", classes)
    forms = [f"shape {shape[:12]}", f"starts {shape[:2]}", f"ends {shape[-2:]}"]
    if first_digit:
        forms.append(f"leads {first_digit} {shape[:5]}")
    return hashed(forms), sum(map(classes.count, "aAx")), classes.count("9")


def name_and_words(text: str) -> list[str]:
    """The last word often says what kind of thing is named, so it also counts by itself."""
    name = _DIGITS.sub("9", normalise(text))
    words = name.split()
    return [f"={name}", *words[:_WORDS], *[f"{word}$" for word in words[-1:]]]


@lru_cache(maxsize=1 << 14)
def read_header(cells: tuple[str, ...]) -> tuple[Tokens, tuple[float, ...]]:
    """Tokens with their weights, from a column's header cells. The lowest cell says most."""
    *above, last = [_DIGITS.sub("9", cell[:MAX_LENGTH]) for cell in cells or ("",)]
    name = normalise(last) or last
    spaced = f" {name[:20]} "
    return _weighted(
        [f"header {name}"],
        [f"word {word}" for word in name.split()[:_WORDS]],
        [f"stem {stem}" for stem in stems(last)[:_WORDS]],
        [f"letters {spaced[at : at + 3]}" for at in range(len(spaced) - 2)],
        [f"above {stem}" for stem in stems(" ".join(above))[:_WORDS]],
    )


def read_surroundings(title: str, headings: str) -> tuple[Tokens, tuple[float, ...]]:
    """What stands for a header in the column that the page is taken to be."""
    return _weighted(
        ["page"],
        [f"title {word}" for word in name_and_words(title[:MAX_LENGTH])[1:]],
        [f"heading {stem}" for stem in stems(headings)[: 2 * _WORDS]],
    )


def _weighted(*groups: list[str]) -> tuple[Tokens, tuple[float, ...]]:
    weights = [len(group) ** -0.75 for group in groups for _ in group]
    return hashed([text for group in groups for text in group]), tuple(weights)
