"""Tell whether a row's numbers are the sums of the other rows'."""

import math
import re

_FIGURE = re.compile(r"[$€£]?(-?[0-9][0-9.,' ]{0,30})%?")
_NOTATIONS = (str.maketrans("", "", ",' "), str.maketrans(",", ".", ".' "))
"""Turn 1,234.5 and 1.234,5 into what `float` reads."""
_ROUNDING = 0.005


def adds_up(row: list[str], others: list[list[str]]) -> bool:
    """Whether two of the row's numbers, or its only one, are the sums of their columns."""
    agreements = [
        any(_is_sum(text, [other[at] for other in others], notation) for notation in _NOTATIONS)
        for at, text in enumerate(row)
        if _FIGURE.fullmatch(text)
    ]
    return agreements == [True] or sum(agreements) > 1


def _is_sum(total: str, column: list[str], notation: dict[int, int | None]) -> bool:
    terms = [number for text in column if (number := _number(text, notation))]
    return len(terms) > 1 and math.isclose(sum(terms), _number(total, notation), rel_tol=_ROUNDING)


def _number(text: str, notation: dict[int, int | None]) -> float:
    """0 for what is not a number."""
    figure = _FIGURE.fullmatch(text.replace("−", "-"))
    digits = figure[1].translate(notation) if figure else "0"
    return float(digits) if digits.count(".") < 2 else 0
