"""A regular expression for any of many names, fast enough to try at every tag or template."""

import re
from collections.abc import Callable, Iterable

_FEW = 2


def any_of(names: Iterable[str], pattern_of: Callable[[str], str] = re.escape) -> str:
    """Matches the lower-case names in either case.

    The engine skips a branch at once only if it begins with a plain set of characters, so the
    names are grouped by their first letters. `pattern_of` gives the pattern for the rest of a name.
    """
    endings: dict[str, list[str]] = {}
    for name in names:
        endings.setdefault(name[0], []).append(name[1:])
    return "|".join(
        f"[{re.escape(first + first.upper())}]{_one_of(rest, pattern_of)}"
        for first, rest in endings.items()
    )


def _one_of(endings: list[str], pattern_of: Callable[[str], str]) -> str:
    if len(endings) <= _FEW:
        return f"(?i:{'|'.join(map(pattern_of, endings))})"
    words = [ending for ending in endings if ending[:1].isalpha()]
    others = [f"(?i:{pattern_of(ending)})" for ending in endings if not ending[:1].isalpha()]
    return f"(?:{'|'.join([any_of(words, pattern_of)] * bool(words) + others)})"
