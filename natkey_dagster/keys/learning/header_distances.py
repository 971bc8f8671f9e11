"""The four table-header distances of Table 2, between distinct headers (equation 1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from natkey_dagster.keys.measures.context import header_cells

DISTANCES = ("equality", "containment", "levenshtein_high", "levenshtein_low")
UNITS = np.array([1, 1, 1, 0.25])
"""Distances are computed in whole numbers of these."""
WIDEST = 100
"""Columns past these are not compared, which keeps every sum within 16 bits."""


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

    def distances_to(self, others: "Headers") -> np.ndarray:
        """An array of DISTANCES × these headers × the others, in UNITS.

        Each cell is first charged as missing from the other header. Where both have one, that
        charge is paid back and their texts are compared.
        """
        shape = (len(self.cells), len(others.cells))
        totals = np.zeros(shape, dtype=np.int64)
        for position in self.places.keys() & others.places.keys():
            ours, theirs = self.places[position], others.places[position]
            compared = np.zeros((len(ours.texts), shape[1]), dtype=np.int64)
            compared[:, theirs.headers] = _compare(ours, theirs).take(theirs.text_of_header, axis=1)
            totals[ours.headers] += compared[ours.text_of_header]
        equal, contained, edits, paired = np.moveaxis(
            totals.view(np.uint16).reshape(*shape, 4), 2, 0
        )
        missing_cells = 2 * (self.cells[:, None] + others.cells)
        missing_characters = self.characters[:, None] + others.characters - paired
        return np.array(
            [
                missing_cells - equal,
                missing_cells - contained,
                8 * missing_characters + edits,
                missing_characters + 4 * edits.astype(np.int32),
            ]
        )


def _place_of(text_by_header: dict[int, str]) -> _Place:
    texts = {text: index for index, text in enumerate(dict.fromkeys(text_by_header.values()))}
    return _Place(
        np.array(list(text_by_header)),
        list(texts),
        np.array([texts[text] for text in text_by_header.values()]),
        np.array([len(text) for text in texts], dtype=np.int32),
    )


def _compare(ours: _Place, theirs: _Place) -> np.ndarray:
    """Four 16-bit numbers for each pair of texts, in one word so that they are added up at once:
    what equality and containment pay back, the edit distance, and the characters compared."""
    edits = cdist(ours.texts, theirs.texts, scorer=Levenshtein.distance, dtype=np.int32)
    our_lengths = ours.lengths[:, None]
    contained = (edits == abs(our_lengths - theirs.lengths)) & (our_lengths * theirs.lengths > 0)
    for row, column in np.argwhere(contained).tolist():
        one, other = ours.texts[row], theirs.texts[column]
        contained[row, column] = one in other or other in one
    equal = edits == 0
    parts = [3 + equal, 3 + (contained | equal), edits, our_lengths + theirs.lengths]
    return np.stack(parts, axis=2, dtype=np.uint16, casting="unsafe").view(np.int64)[:, :, 0]
