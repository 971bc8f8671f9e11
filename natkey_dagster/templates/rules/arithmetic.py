"""{{#expr:}}, as far as tables use it: the four operations, brackets and `round`."""

import math
import operator
import re
from collections.abc import Callable

from natkey_dagster.templates.rules.call import NotRenderedError

_TOKEN = re.compile(r"[0-9.]++|round|\S")
_MAX_LENGTH = 200


def _round(value: float, places: float) -> float:
    """Halves go away from zero."""
    scale = math.pow(10, int(places))
    return math.copysign(math.floor(abs(value) * scale + 0.5 + 1e-9), value) / scale


_OPERATORS: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "round": (1, _round),
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (3, operator.mul),
    "/": (3, operator.truediv),
}
"""How tightly each binds, and what it does."""


def evaluate(expression: str) -> str:
    tokens = _TOKEN.findall(expression[:_MAX_LENGTH].replace("−", "-"))[::-1]
    try:
        value = _operations(tokens, 0)
    except (ArithmeticError, IndexError, ValueError) as error:
        raise NotRenderedError from error
    if tokens or len(expression) > _MAX_LENGTH or not math.isfinite(value):
        raise NotRenderedError
    return f"{value + 0:.14g}"


def _operations(tokens: list[str], floor: int) -> float:
    """Take operands off the reversed tokens, while their operators bind tighter than `floor`."""
    value = _operand(tokens)
    while tokens and tokens[-1] in _OPERATORS and _OPERATORS[tokens[-1]][0] > floor:
        strength, apply = _OPERATORS[tokens.pop()]
        value = apply(value, _operations(tokens, strength))
    return value


def _operand(tokens: list[str]) -> float:
    token = tokens.pop()
    if token in ("+", "-"):
        return float(token + "1") * _operand(tokens)
    if token != "(":
        return float(token)
    value = _operations(tokens, 0)
    if tokens.pop() != ")":
        raise NotRenderedError
    return value
