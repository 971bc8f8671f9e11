"""The files that ship with this package."""

import tomllib
from importlib.resources import files
from typing import Any


def read_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(name))
