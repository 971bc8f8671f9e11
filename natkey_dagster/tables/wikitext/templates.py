"""Expand template calls by rule. A call without a rule keeps a canonical text."""

from functools import lru_cache

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.wikitext.calls import find_calls, split_call

CALLED = "\x01"
"""Precedes what a call expanded to, so that a cell can count its templates."""


class Templates:
    def __init__(self, dialect: Dialect) -> None:
        self._calls = Memo(self._expand_call)

    def expand(self, text: str) -> str:
        if "{{" not in text:
            return text
        pieces = []
        done = 0
        for start, end in find_calls(text):
            pieces += text[done:start], self._calls[text[start:end]]
            done = end
        return "".join([*pieces, text[done:]])

    def _expand_call(self, call: str) -> str:
        if call == "{{!}}":
            return "|"
        parts = [self.expand("".join(part)).strip() for part in split_call(call[2:-2])]
        return CALLED + "{{" + "&#124;".join(parts).replace("\n", " ") + "}}"


@lru_cache(maxsize=4)
def templates_of(dialect: Dialect) -> Templates:
    return Templates(dialect)
