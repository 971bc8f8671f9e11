"""Commands with subcommands, of which the first is meant if none is named."""

from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup


class DefaultFirst(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)


def with_default(**commands: Callable[..., None]) -> typer.Typer:
    group = typer.Typer(cls=DefaultFirst)
    for name, command in commands.items():
        group.command(name)(command)
    return group
