"""#if and its family. Only the branch that is taken is expanded."""

import re
from html import unescape

from natkey_dagster.templates.arithmetic import evaluate, show_number
from natkey_dagster.templates.failures import ERROR, CallError, check_known, failures_in, has_error
from natkey_dagster.templates.frames import SPACE, Arguments, Function
from natkey_dagster.templates.language import english_name

_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


def _if(given: Arguments) -> str:
    return given.at(1 if check_known(given.first) else 2)


def _ifeq(given: Arguments) -> str:
    return given.at(2 if _compared(given.first) == _compared(given.at(1)) else 3)


def _compared(text: str) -> str | float:
    """Numbers are compared as numbers, so 1.0 is 01."""
    if "&" in check_known(text) and ";" in text:
        text = unescape(text).strip(SPACE)
    if not _NUMBER.fullmatch(text):
        return text
    return int(text) if _INTEGER.fullmatch(text) else float(text)


def _switch(given: Arguments) -> str:
    """A case without a branch falls through to the next. A last part without one is the default."""
    wanted, language = _compared(given.first), given.context.language_code
    is_found = is_default = False
    default = last = None
    for name, value in given.parts:
        if name is not None and is_found:
            return given.text(value)
        text = given.text(value if name is None else name)
        case = _compared(text)
        is_found |= case == wanted
        is_default |= case != wanted and english_name(text.lower(), language) == "#default"
        last = text if name is None else None
        if name is not None and is_found:
            return given.text(value)
        if name is not None and is_default:
            default, is_default = value, False
    return last if last is not None else given.text(default or "")


def _iferror(given: Arguments) -> str:
    if has_error(given.first):
        return given.at(1)
    return given.at(2, given.first)


def _ifexist(given: Arguments) -> str:
    """Only templates, modules and articles meant for transclusion are known to exist."""
    title = given.context.namespaces.title(given.first)
    return given.at(1 if title and given.context.text_of(title) is not None else 2)


def _value(expression: str) -> float | None:
    for failure in failures_in(expression):
        raise CallError(failure.passed_on)
    try:
        return evaluate(expression)
    except ValueError:
        raise CallError(ERROR) from None


def _expr(given: Arguments) -> str:
    return "" if (value := _value(given.first)) is None else show_number(value)


def _ifexpr(given: Arguments) -> str:
    return given.at(1 if _value(given.first) else 2)


FUNCTIONS: dict[str, Function] = {
    "#if": _if,
    "#ifeq": _ifeq,
    "#switch": _switch,
    "#iferror": _iferror,
    "#ifexist": _ifexist,
    "#expr": _expr,
    "#ifexpr": _ifexpr,
}
