"""A regular expression for any of many names, fast enough to try at every tag or template."""

import re
from collections.abc import Callable, Iterable


def any_of(names: Iterable[str], pattern_of: Callable[[str], str] = re.escape) -> str:
    """Matches the lower-case names in either case.

    The engine skips a branch at once only if it begins with a plain set of characters, so the
    names are grouped by first letter. `pattern_of` gives the pattern for the rest of a name.
    """
    endings: dict[str, list[str]] = {}
    for name in names:
        endings.setdefault(name[0], []).append(pattern_of(name[1:]))
    return "|".join(
        f"[{re.escape(first + first.upper())}](?i:{'|'.join(rest)})"
        for first, rest in endings.items()
    )
