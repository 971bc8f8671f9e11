"""The word lists that ship with this package."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def read_toml(name: str = "words.toml") -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(read_toml()[name].split("|"))


def any_of(words: "frozenset[str] | list[str]") -> str:
    """A regular expression for the longest of these that fits."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


def folded(word: str) -> str:
    """In lower case and without Latin accents."""
    if word.isascii():
        return word.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower()))
