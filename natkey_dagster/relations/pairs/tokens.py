"""Cells, headers and titles as hashed tokens. The token 0 is none, and pads the rows of arrays."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.relations.characters import Translation
from natkey_dagster.relations.default.labels import stems
from natkey_dagster.relations.default.values import folded, normalise

MAX_LENGTH = 100
_WORDS = 5
_DIGITS = re.compile(r"\d")
_AS_CODES = "utf-32-le", "surrogatepass"


class Cells(NamedTuple):
    """Each array has a row for each cell."""

    names: np.ndarray
    """The whole text, or none for a number."""
    words: np.ndarray
    forms: np.ndarray
    """How it is written, whatever it says."""
    are_names: np.ndarray
    """Whether it could name an entity, as a number or a sentence could not."""


class Header(NamedTuple):
    tokens: list[int]
    weights: list[float]


def _class_of(char: str) -> str:
    letter = "A" if char.isupper() else "a" if char.islower() else "x"
    return letter if char.isalpha() else "9" if char.isdigit() else char


_CLASSES = Translation(_class_of)
_IN_NAMES = Translation(lambda char: _DIGITS.sub("9", folded(char)))


def read_cells(cells: Sequence[tuple[str, str]]) -> Cells:
    """From texts and links. A link names a cell better than its text, as in `Emma (1996 film)`."""
    shown = [text[:MAX_LENGTH] or link for text, link in cells]
    shapes, letters, digits, spaces = _read_classes(shown)
    forms = [
        _forms(shape, text[0] if shape[:1] == "9" else "")
        for shape, text in zip(shapes, shown, strict=True)
    ]
    are_linked = np.array([link != "" for _, link in cells])
    wordy = np.flatnonzero(are_linked | (letters > 0))
    tokens = np.zeros((len(cells), _WORDS + 2), dtype=np.uint64)
    tokens[wordy] = names_and_words([cells[at][1] or shown[at] for at in wordy.tolist()])
    return Cells(
        tokens[:, :1],
        tokens[:, 1:],
        np.frombuffer(b"".join(forms), dtype=np.uint64).reshape(len(cells), -1),
        are_linked | ((letters > digits) & (spaces < 12)),
    )


def _read_classes(texts: list[str]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """Each text's shape, such as `Aa AA 99`, and its counts of letters, digits and spaces."""
    characters = Ragged(list(map(len, texts)))
    classes = np.frombuffer("".join(texts).translate(_CLASSES).encode(*_AS_CODES), dtype="<u4")
    is_small, is_capital = (classes == ord("a")) | (classes == ord("x")), classes == ord("A")

    def continues(run: np.ndarray) -> np.ndarray:
        return run & np.roll(run, 1) & (characters.place > 0)

    is_kept = ~continues(is_small) & ~continues(continues(is_capital))
    shapes = classes[is_kept].tobytes().decode(*_AS_CODES)
    ends = characters.sum(is_kept).cumsum().tolist()
    return (
        [shapes[start:end] for start, end in pairwise([0, *ends])],
        characters.sum(is_small | is_capital),
        characters.sum(classes == ord("9")),
        characters.sum(classes == ord(" ")),
    )


@lru_cache(maxsize=1 << 16)
def _forms(shape: str, first_digit: str) -> bytes:
    forms = _hashed([f"shape {shape[:12]}", f"starts {shape[:2]}", f"ends {shape[-2:]}"])
    (lead,) = _hashed([f"leads {first_digit} {shape[:5]}"]) if first_digit else [0]
    return np.array([*forms, lead], dtype=np.uint64).tobytes()


def names_and_words(texts: Iterable[str]) -> np.ndarray:
    """For each text its name, its first words and its last, which often says what is named."""
    names = [text.translate(_IN_NAMES).split() for text in texts]
    counts = np.array(list(map(len, names)), dtype=np.int64)
    tokens = np.zeros((len(names), _WORDS + 2), dtype=np.uint64)
    tokens[:, 0] = _hashed([f"={' '.join(words)}" for words in names])
    firsts = _hashed(chain.from_iterable([words[:_WORDS] for words in names]))
    tokens[:, 1:-1][np.arange(_WORDS) < counts[:, None]] = firsts
    tokens[counts > 0, -1] = _hashed([f"{words[-1]}$" for words in names if words])
    return tokens


@lru_cache(maxsize=1 << 14)
def read_header(cells: tuple[str, ...]) -> Header:
    """From a column's header cells. The lowest says most."""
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


def read_surroundings(title: str, headings: str) -> Header:
    """What stands for a header in the column that the page is taken to be."""
    words = title.translate(_IN_NAMES).split()
    return _weighted(
        ["page"],
        [f"title {word}" for word in words[:_WORDS]] + [f"title {last}$" for last in words[-1:]],
        [f"heading {stem}" for stem in stems(headings)[: 2 * _WORDS]],
    )


def _weighted(*groups: list[str]) -> Header:
    weights = [len(group) ** -0.75 for group in groups for _ in group]
    return Header(_hashed(chain.from_iterable(groups)), weights)


def _hashed(texts: Iterable[str]) -> list[int]:
    return [xxh3_64_intdigest(text.encode("utf-8", "replace")) for text in texts]
