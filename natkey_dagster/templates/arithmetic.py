"""The expressions of {{#expr:}}, with PHP's arithmetic and its way of printing numbers."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from natkey_dagster.templates.limits import MAX_DEPTH

_TOKEN = re.compile(r"[0-9.]++|[A-Za-z]++|[<>!]=|<>|[^ \t\r\n]")
_DIGITS = re.compile(r"[0-9]*+\.?[0-9]*+")
_SPELLINGS = {"&lt;": "<", "&gt;": ">", "&minus;": "-", "−": "-"}
_SIGN, _FUNCTION = 10, 9


def _round(value: float, places: float) -> float:
    """Halves go away from zero, and 1.005 counts as a half although its double is below one."""
    if not math.isfinite(value) or abs(value) * 10.0 ** min(places, 300) >= 1e15:
        return value
    unit = Decimal(1).scaleb(-max(-300, min(int(places), 300)))
    return float(Decimal(f"{value:.15g}").quantize(unit, ROUND_HALF_UP))


def _integer(value: float) -> int:
    """PHP's cast wraps around at 64 bits."""
    return (int(value) + 2**63) % 2**64 - 2**63 if math.isfinite(value) else 0


def _mod(left: float, right: float) -> int:
    rest = abs(_integer(left)) % abs(_integer(right))
    return -rest if left < 0 else rest


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.nan if base < 0 and exponent % 1 else math.inf


def _whole(step: Callable[[float], int]) -> Callable[[float], float]:
    return lambda value: math.copysign(step(value), value) if math.isfinite(value) else value


def _periodic(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda value: function(value) if math.isfinite(value) else math.nan


_BINARY: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "or": (2, lambda left, right: int(bool(left or right))),
    "and": (3, lambda left, right: int(bool(left and right))),
    "=": (4, operator.eq),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "<>": (4, operator.ne),
    "!=": (4, operator.ne),
    "round": (5, _round),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "*": (7, operator.mul),
    "/": (7, operator.truediv),
    "div": (7, operator.truediv),
    "mod": (7, _mod),
    "fmod": (7, lambda left, right: math.fmod(left if math.isfinite(left) else math.nan, right)),
    "^": (8, _power),
    "e": (10, lambda left, right: left * _power(10, right)),
}
"""How tightly each binds, and what it does."""
_UNARY: dict[str, Callable[[float], float]] = {
    "+": operator.pos,
    "-": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "trunc": _integer,
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "ln": math.log,
    "exp": lambda value: math.exp(value) if value < 709.78 else math.inf,
    **{name: getattr(math, name) for name in ("sqrt", "asin", "acos", "atan")},
    **{name: _periodic(getattr(math, name)) for name in ("sin", "cos", "tan")},
}
_CONSTANTS = {"e": math.e, "pi": math.pi}


@lru_cache(maxsize=1000)
def evaluate(expression: str) -> float | None:
    """None if it is empty. Raises ValueError where MediaWiki shows an error."""
    for spelling, sign in _SPELLINGS.items():
        expression = expression.replace(spelling, sign)
    tokens = _TOKEN.findall(expression.lower())[::-1]
    if not tokens:
        return None
    try:
        value = _operations(tokens, 0, 0)
    except (ArithmeticError, IndexError) as error:
        raise ValueError(expression) from error
    if tokens:
        raise ValueError(expression)
    return value


def show_number(value: float) -> str:
    if isinstance(value, int) and abs(value) < 2**63:
        return str(int(value))
    digits, _, exponent = f"{value:.14G}".partition("E")
    if not exponent:
        return digits
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent):+d}"


def _operations(tokens: list[str], floor: int, depth: int) -> float:
    """Take operands off the reversed tokens, while their operators bind tighter than `floor`."""
    value = _operand(tokens, depth)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] > floor:
        strength, apply = _BINARY[tokens.pop()]
        value = apply(value, _operations(tokens, strength, depth + 1))
        if isinstance(value, int) and abs(value) >= 2**63:
            value = float(value)
    return value


def _operand(tokens: list[str], depth: int) -> float:
    token = tokens.pop()
    if depth > MAX_DEPTH:
        raise ValueError(token)
    if token in _UNARY:
        return _UNARY[token](_operations(tokens, _SIGN if token in "+-" else _FUNCTION, depth + 1))
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if token[0] in "0123456789.":
        return float("0" + _DIGITS.findall(token)[0])
    if token != "(":
        raise ValueError(token)
    value = _operations(tokens, 0, depth + 1)
    if tokens.pop() != ")":
        raise ValueError(token)
    return value
