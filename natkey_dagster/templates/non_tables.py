"""The names of templates that make no data table, and the headings under which none does."""

import re
from functools import cache, lru_cache

from natkey_dagster.resources import read_toml
from natkey_dagster.templates.rules.rules import spaced

_PREFIX = re.compile(r"\A(?:template:|#invoke:|subst:)\s*")


@lru_cache(maxsize=10_000)
def is_box(name: str) -> bool:
    """Whether it is an infobox, a navigation box or a notice."""
    return _is_listed("boxes", name)


@lru_cache(maxsize=10_000)
def makes_no_table(name: str) -> bool:
    return is_box(name) or _is_listed("others", name)


@lru_cache(maxsize=10_000)
def is_appendix(heading: str) -> bool:
    return _is_listed("headings", heading)


def _is_listed(section: str, name: str) -> bool:
    name = _PREFIX.sub("", spaced(name[:200]).lower())
    whole, starts, ends, parts = _lists()[section]
    return (
        name in whole
        or name.startswith(starts)
        or name.endswith(ends)
        or any(part in name for part in parts)
    )


@cache
def _lists() -> dict[str, list[tuple[str, ...]]]:
    """Each section's names without their stars, by whether one stands at their end and start."""
    lists = {}
    for section, text in read_toml("templates/non_tables.toml").items():
        names = [name.strip() for name in text.split(",")]
        lists[section] = [
            tuple(name.strip("*") for name in names if (name[0] == "*", name[-1] == "*") == stars)
            for stars in ((False, False), (False, True), (True, False), (True, True))
        ]
    return lists
