"""Commands with subcommands, of which the first is meant if none is named."""

from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup


class DefaultFirst(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in self.commands:
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)


def with_default(**commands: Callable[..., None]) -> typer.Typer:
    """`--help` gives the options of the first, and names the others."""
    group = typer.Typer(cls=DefaultFirst)
    (first, default), *others = commands.items()
    hints = (f"For {name}, put `{name}` in place of `{first}`." for name, _ in others)
    group.command(first, epilog=" ".join(hints))(default)
    for name, command in others:
        group.command(name)(command)
    return group
