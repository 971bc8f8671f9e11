"""The four table-header distances of Table 2, between distinct headers (equation 1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from natkey_dagster.keys.measures.context import header_cells
from natkey_dagster.keys.ragged import ABSENT

DISTANCES = ("equality", "containment", "levenshtein_high", "levenshtein_low")
UNITS = np.array([1, 1, 1, 0.25])
"""Distances are computed in whole numbers of these."""
WIDEST = 100
"""Columns past these are not compared, and every sum stays within 16 bits."""


class _Place(NamedTuple):
    """One cell position of many headers."""

    headers: np.ndarray
    """Those that have a cell here."""
    texts: list[str]
    text_of_header: np.ndarray
    lengths: np.ndarray


class Headers:
    """Headers, arranged to be compared cell by cell."""

    def __init__(self, headers: Sequence[str]) -> None:
        found: defaultdict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        self.cells = np.zeros(len(headers), dtype=np.int32)
        self.characters = np.zeros(len(headers), dtype=np.int32)
        for index, header in enumerate(headers):
            for row, cells in enumerate(header_cells(header)):
                for column, text in enumerate(cells[:WIDEST]):
                    found[row, column][index] = text
        self.places = {place: _place_of(texts) for place, texts in found.items()}
        for place in self.places.values():
            self.cells[place.headers] += 1
            self.characters[place.headers] += place.lengths[place.text_of_header]

    def distances_to(self, others: "Headers") -> list[np.ndarray]:
        """For each of DISTANCES, an array of these headers × the others, in UNITS.

        Each cell is first charged as missing from the other header. Where both have one, that
        charge is paid back and their texts are compared.
        """
        shape = (len(self.cells), len(others.cells))
        totals = np.zeros(shape, dtype=np.int64)
        for position in self.places.keys() & others.places.keys():
            ours, theirs = self.places[position], others.places[position]
            text_of_other = np.full(shape[1], ABSENT)
            text_of_other[theirs.headers] = theirs.text_of_header
            compared = _compare(ours, theirs).take(text_of_other, axis=1)
            for header, text in zip(
                ours.headers.tolist(), ours.text_of_header.tolist(), strict=True
            ):
                totals[header] += compared[text]
        equal, contained, edits, paired = np.moveaxis(
            totals.view(np.uint16).reshape(*shape, 4), 2, 0
        )
        missing_cells = 2 * self.cells[:, None] + 2 * others.cells
        missing_characters = self.characters[:, None] + others.characters - paired
        return [
            missing_cells - equal,
            missing_cells - contained,
            8 * missing_characters + edits,
            missing_characters + np.int32(4) * edits,
        ]


def _place_of(text_by_header: dict[int, str]) -> _Place:
    texts = {text: index for index, text in enumerate(dict.fromkeys(text_by_header.values()))}
    return _Place(
        np.array(list(text_by_header)),
        list(texts),
        np.array([texts[text] for text in text_by_header.values()]),
        np.array([len(text) for text in texts], dtype=np.int16),
    )


def _compare(ours: _Place, theirs: _Place) -> np.ndarray:
    """Four 16-bit numbers for each pair of texts, in one word so that they are added up at once:
    what equality and containment pay back, the edit distance, and the characters compared.

    A last column of zeros stands for the headers that have no cell here.
    """
    edits = cdist(ours.texts, theirs.texts, scorer=Levenshtein.distance, dtype=np.int16)
    lengths = ours.lengths[:, None]
    parts = np.zeros((len(ours.texts), len(theirs.texts) + 1, 4), dtype=np.uint16)
    parts[:, :-1, :2] = 3
    parts[:, :-1, 2] = edits
    parts[:, :-1, 3] = lengths + theirs.lengths
    may_contain = (edits == abs(lengths - theirs.lengths)) & ((lengths > 0) == (theirs.lengths > 0))
    for pair in np.flatnonzero(may_contain).tolist():
        row, column = divmod(pair, len(theirs.texts))
        one, other = ours.texts[row], theirs.texts[column]
        if one in other or other in one:
            parts[row, column, :2] = 3 + (one == other), 4
    return parts.view(np.int64)[:, :, 0]
