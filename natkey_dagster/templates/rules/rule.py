"""What one template shows. A built-in rule never drops an argument that it does not know."""

import re
from collections.abc import Callable
from functools import cached_property

from natkey_dagster.errors import InputError
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.patterns import any_name, compile_rule, names_in

_LOOKS = any_name(
    ["0", "*style", "*class", "*align", "*width", "*color", "*colour", "bg", "size", "float", "id",
     "border", "sort", "sortable", "sortkey", "nowrap", "nocat", "collaps*", "data-sort-*"]
)  # fmt: skip
"""Arguments that change how any template looks or sorts, and not what it says."""
_NO_TEXT = "\x02 \n"
"""What is left of a footnote."""
_ESCAPES = str.maketrans({mark: f"&#{ord(mark)};" for mark in "{|!}"} | {"\n": " "})
_LINK_OR_MARK = re.compile(r"(\[\[[^\[\]\n]*+\]\])|[{|!}\n]")


class Rule:
    """Its part in a table follows from the table marks that it writes."""

    def __init__(self, entry: object, is_own: bool = False) -> None:
        """An entry is a pattern, a list of them, or a table of those and what it `ignores`."""
        options = entry if isinstance(entry, dict) else {"shows": entry}
        shows = options.get("shows")
        patterns = [shows] if isinstance(shows, str) else shows
        if not isinstance(patterns, list) or {*map(type, patterns)} != {str}:
            raise InputError("what it shows must be a string or a list of strings")
        self._patterns: list[str] = patterns
        self._ignores = str(options.get("ignores", "*" if is_own else ""))
        self.is_own = is_own
        """Whether a user wrote it."""
        last = patterns[-1].strip()
        self.opens = last.startswith("{|")
        self.closes = last.endswith("|}")
        self.starts_line = self.opens or last.startswith(("|", "!"))
        if is_own:  # So that a fault is reported now.
            compile_rule(patterns)

    def show(self, call: Call) -> str:
        """Raises NotRenderedError if the call had better keep its canonical text.

        That text would be no row or table, so a rule that writes one adds the unknown arguments.
        """
        text = self._fill(call)
        unknown = [
            (name, value)
            for name, value in call.arguments.items()
            if not (name in call.used or self._is_known(name) or _LOOKS.fullmatch(name))
            and value.strip(_NO_TEXT)
        ]
        if not unknown:
            return text
        if not self.starts_line:
            raise NotRenderedError
        return self._with_note(text.rstrip(), _as_text(unknown))

    @cached_property
    def _fill(self) -> Callable[[Call], str]:
        return compile_rule(self._patterns)

    @cached_property
    def _is_known(self) -> Callable[[str], object]:
        ignored = map(str.strip, self._ignores.split(","))
        return any_name([*names_in(self._patterns), *ignored]).fullmatch

    def _with_note(self, text: str, note: str) -> str:
        if self.closes:
            return f'{text.removesuffix("|}")}|- class="sortbottom"\n| {note}\n|}}'
        if self.opens:
            opener, _, rest = text.partition("\n")
            return f"{opener}\n|+ {note}\n{rest}\n"
        row = text.removesuffix("|-")
        return f"{row.rstrip()} {note}\n{text[len(row) :]}" if row else f"|-\n| {note}\n|-"


def _as_text(arguments: list[tuple[str, str]]) -> str:
    """As in canonical text, but without the template's name."""
    written = "".join(f"|{name}={value}" for name, value in sorted(arguments))
    return _LINK_OR_MARK.sub(lambda m: m[1] or m[0].translate(_ESCAPES), "{{…" + written + "}}")
