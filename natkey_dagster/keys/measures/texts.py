"""What a cell's text is made of. Each distinct text is looked at once."""

import unicodedata
from functools import cache, cached_property

import numpy as np
import polars as pl

from natkey_dagster.keys.ragged import Ragged, mixed

LONGEST_TEXT = 500
"""Characters past this many count towards a text's length only."""

SPECIAL_CHARACTERS = {
    "commas": ",，、",
    "periods": ".。",
    "semicolons": ";",
    "quotes": '"“”„«»',
    "colons": ":：",
    "brackets": "()[]{}（）",
    "dashes": "-–—−",
    "slashes": "/|\\",
    "units": "%$€£¥°",
}
CHARACTER_CLASSES = (
    "capitals",
    "small_letters",
    "digits",
    "spaces",
    "symbols",
    *SPECIAL_CHARACTERS,
)
_CAPITAL, _SMALL, _DIGIT, _SPACE, _SYMBOL = range(5)

_YEAR = r"(1\d|20)\d\d"
_MONTH = r"\p{L}{3,12}\.?"
DATA_TYPES = {
    "integers": r"[-+−]?(\d+|\d{1,3}([,. ]\d{3})+)\.?",
    "decimals": r"[-+−]?(\d[\d, ]*)?[.,](\d{1,2}|\d{4,})|[-+−]?0?\.\d+",
    "years": _YEAR,
    "seasons": rf"{_YEAR} ?[-–—/] ?(\d\d|{_YEAR})",
    "dates": (
        rf"\d\d?(\.|st|nd|rd|th)? (\p{{L}}{{1,3}} )?{_MONTH},? (\p{{L}}{{1,3}} )?{_YEAR}"
        rf"|{_MONTH} \d\d?(st|nd|rd|th)?,? {_YEAR}"
        rf"|{_YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./] ?\d\d?[-./] ?(\d\d|{_YEAR})"
    ),
}
_ENGLISH_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_PATTERNS = {
    **{name: f"^(?:{pattern})$" for name, pattern in DATA_TYPES.items()},
    "with_year": rf"(^|\D){_YEAR}(\D|$)",
    # On text that is not ASCII, \W is many times faster than \b.
    "with_day": rf"(^|\W)(?i:({_ENGLISH_MONTH})[a-z]*)\.? \d|\d (?i:{_ENGLISH_MONTH})",
}
_FILE = r"\.(?i:jpe?g|png|svg|gif)(\W|$)"
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15}(?:\.[0-9]+)?"
SHAPE_LENGTH = 6


class Texts:
    def __init__(self, texts: pl.Series) -> None:
        self._texts = texts.str.slice(0, LONGEST_TEXT)
        self.lengths = texts.str.len_chars().to_numpy()
        self._characters = Ragged(self.lengths.clip(max=LONGEST_TEXT))
        joined = self._texts.str.join("").item() + " "
        self._codes = np.frombuffer(joined.encode("utf-32-le"), dtype=np.uint32)

        # A stretch is the characters of one class that follow each other in a text.
        classes = _classes_of(self._codes)
        is_first = np.append(True, classes[1:] != classes[:-1])
        is_first[self._characters.ends] = True
        firsts = np.flatnonzero(is_first)
        self._stretches = Ragged(np.diff(firsts.searchsorted(self._characters.ends), prepend=0))
        self._classes, self._sizes = classes[firsts[:-1]], np.diff(firsts)

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """For each text, what is summed over a column."""
        size, kinds = len(self.lengths), len(CHARACTER_CLASSES)
        slots = self._classes * np.int64(size) + self._stretches.run
        tally = np.bincount(slots, self._sizes, size * kinds).astype(np.int32)
        counts = dict(zip(CHARACTER_CLASSES, tally.reshape(kinds, size), strict=True))
        letters = counts["capitals"] + counts["small_letters"]
        first = _classes_of(self._code_at(0))
        return counts | {
            **self._matches(counts["digits"] > 0),
            "characters": self.lengths,
            "words": counts["spaces"] + (self.lengths > 0),
            "blanks": (letters + counts["digits"] == 0) & (counts["symbols"] == 0),
            "wordy": letters > counts["digits"],
            "colon_last": self._code_at(self._characters.sizes - 1) == ord(":"),
            "capital_first": first == _CAPITAL,
            "digit_first": first == _DIGIT,
            "all_capitals": (counts["capitals"] > 0) & (counts["small_letters"] == 0),
            "proper_names": (counts["capitals"] > counts["spaces"]) & (counts["spaces"] > 0),
            "file_names": self._texts.str.contains(_FILE).to_numpy(),
        }

    @cached_property
    def numbers(self) -> np.ndarray:
        """The first number in each text, or NaN."""
        has_digit, numbers = self.counts["digits"] > 0, np.full(len(self.lengths), np.nan)
        digits = self._texts.filter(has_digit).str.extract(_NUMBER, 0)
        numbers[has_digit] = digits.str.replace_all(",", "", literal=True).cast(float).to_numpy()
        return numbers

    @cached_property
    def beginnings(self) -> np.ndarray:
        """The first three characters, as a number that sorts as they do."""
        return (self._code_at(0) << 42) | (self._code_at(1) << 21) | self._code_at(2)

    @cached_property
    def endings(self) -> np.ndarray:
        last = self._characters.sizes - 1
        return (
            (self._code_at(last) << 42) | (self._code_at(last - 1) << 21) | self._code_at(last - 2)
        )

    @cached_property
    def shapes(self) -> np.ndarray:
        """A hash of the classes of the first stretches: `Ada Byron` has the shape `Aa Aa`."""
        kept = Ragged(self._stretches.sizes.clip(max=SHAPE_LENGTH))
        classes = self._classes[kept.counting_from(self._stretches.starts)]
        return kept.sum(mixed(kept.place * len(CHARACTER_CLASSES) + classes))

    def _code_at(self, place: int | np.ndarray) -> np.ndarray:
        """The code point at `place` in each text; a space outside it."""
        inside = (place >= 0) & (place < self._characters.sizes)
        return self._codes[np.where(inside, self._characters.starts + place, -1)].astype(np.int64)

    def _matches(self, has_digit: np.ndarray) -> dict[str, np.ndarray]:
        numeric = self._texts.filter(has_digit)
        found = {name: np.zeros(len(has_digit), dtype=bool) for name in _PATTERNS}
        for name, pattern in _PATTERNS.items():
            found[name][has_digit] = numeric.str.contains(
                pattern.replace(r"\d", "[0-9]")
            ).to_numpy()
        return found


def _classes_of(codes: np.ndarray) -> np.ndarray:
    seen = np.flatnonzero(np.bincount(codes))
    classes = np.zeros(seen[-1] + 1, dtype=np.int8)
    classes[seen] = [_class_of(chr(code)) for code in seen.tolist()]
    return classes.take(codes)


@cache
def _class_of(character: str) -> int:
    for name, members in SPECIAL_CHARACTERS.items():
        if character in members:
            return CHARACTER_CLASSES.index(name)
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return _CAPITAL
    return {"L": _SMALL, "M": _SMALL, "N": _DIGIT, "Z": _SPACE}.get(category[0], _SYMBOL)
