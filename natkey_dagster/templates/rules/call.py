"""What a rule is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


class NotRenderedError(Exception):
    """A function cannot tell what this call shows, so the call keeps its canonical text."""


@dataclass
class Call:
    """A call's expanded arguments by name or number, and what its wiki knows."""

    arguments: dict[str, str]
    language: str
    countries: Mapping[str, str]

    def get(self, name: str) -> str:
        return self.arguments.get(name, "")

    @property
    def positional(self) -> list[str]:
        """The unnamed arguments that are not empty."""
        return [v for name, v in self.arguments.items() if v and name.isdigit() and name != "0"]

    @cached_property
    def stems(self) -> set[str]:
        """Holds "writer" if writer1 or writer2 is filled, and "gold_" if gold_NOR is."""
        return {
            name[: name.find("_") + 1] or name.rstrip("0123456789")
            for name, value in self.arguments.items()
            if value
        }
