"""The word lists that ship with this package."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_WORD = re.compile(r"\d+|[%#]|(?:[^\W\d_]|[\u0900-\u0eff])+")
"""Python's letters lack the vowel signs of South Asian scripts."""
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|y|ed|es?|(?<!s)s)$")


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


@cache
def general_stems() -> frozenset[str]:
    return stems(read_toml()["general"])


@lru_cache(maxsize=1 << 14)
def stems(name: str) -> frozenset[str]:
    """The words of a name, such that "Writer(s)" and "writers" have the same."""
    words = _WORD.findall(folded(name).replace("(s)", ""))
    return frozenset(_ENDING.sub("", word) for word in words)


def figures(words: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(str.isdecimal, words))
