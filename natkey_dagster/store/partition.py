"""One dump date of one wiki."""

import datetime
import re
from dataclasses import dataclass

from natkey_dagster.errors import InputError

SAMPLE_WIKI = "samplewiki"
"""The made-up wiki that ships with natkey. No mirror has it."""


def checked_wiki(name: str) -> str:
    """A wiki's name, which becomes part of paths and ids."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        raise InputError(
            f"{name!r} cannot name a wiki. Use lower-case letters, digits, '_' and '-', "
            "as in --wiki enwiki."
        )
    return name


@dataclass(frozen=True, order=True)
class Partition:
    wiki: str
    date: datetime.date

    def __post_init__(self) -> None:
        checked_wiki(self.wiki)

    def __str__(self) -> str:
        return f"{self.wiki}-{self.date}"

    @classmethod
    def parse(cls, key: str) -> "Partition":
        try:
            return cls(key[:-11], datetime.date.fromisoformat(key[-10:]))
        except ValueError:
            raise InputError(f"{key!r} is not a partition such as enwiki-2026-12-01.") from None
