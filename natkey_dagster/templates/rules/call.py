"""What a rule is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


class NotRenderedError(Exception):
    """A function cannot tell what this call shows, so the call keeps its canonical text."""


@dataclass
class Call:
    """A call's expanded arguments by name or number, and what its wiki knows."""

    arguments: dict[str, str]
    language: str
    countries: Mapping[str, str]
    used: set[str] = field(default_factory=set)
    """The arguments that a function has asked for, and so understands."""

    def get(self, name: str) -> str:
        self.used.add(name)
        return self.arguments.get(name, "")

    def unnamed(self, at_most: int | None = None) -> list[str]:
        """The first few of the unnamed arguments that are not empty."""
        names = [name for name, v in self.arguments.items() if v and name.isdigit() and name != "0"]
        return list(map(self.get, sorted(names, key=lambda name: (len(name), name))[:at_most]))

    @cached_property
    def stems(self) -> set[str]:
        """Holds "writer" if writer1 or writer2 is filled, and "gold_" if gold_NOR is."""
        return {
            name[: name.find("_") + 1] or name.rstrip("0123456789")
            for name, value in self.arguments.items()
            if value
        }
