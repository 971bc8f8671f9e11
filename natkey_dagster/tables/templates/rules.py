"""The table of rules: the built-in files, then the user's, looked up by template name."""

import re
import tomllib
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from natkey_dagster.errors import InputError
from natkey_dagster.tables.alternation import any_of
from natkey_dagster.tables.resources import read_toml
from natkey_dagster.tables.templates.calls import Call
from natkey_dagster.tables.templates.patterns import compile_rule

_BUILT_IN = ("countries", "subjects", "text", "tables")
_SECTIONS = ("templates", "countries")
_COUNTRY_RULE = ["[[File:Flag.svg]] [[${0:country}|${name|0:country}]]"]


class Rule:
    """What a template shows. Its part in a table follows from the table marks that it writes."""

    def __init__(self, patterns: list[str]) -> None:
        self._patterns = patterns
        last = patterns[-1].strip()
        self.opens = last.startswith("{|")
        self.closes = last.endswith("|}")
        self.starts_line = self.opens or last.startswith(("|", "!"))

    @cached_property
    def show(self) -> Callable[[Call], str]:
        return compile_rule(self._patterns)


class Rules:
    """Names are lower case. One star in a name stands for any text, which a rule has as `${0}`."""

    def __init__(self) -> None:
        self.by_name: dict[str, Rule] = {}
        self.countries: dict[str, str] = {}
        self._wild: list[tuple[str, str, Rule]] = []
        self._country = Rule(_COUNTRY_RULE)

    def add(self, document: dict[str, Any]) -> None:
        for section, entries in document.items():
            if section not in _SECTIONS or not isinstance(entries, dict):
                raise InputError(f"expected [templates] or [countries], not {section!r}")
        for codes, name in document.get("countries", {}).items():
            self.countries.update(dict.fromkeys(codes.split(), str(name)))
        for names, patterns in document.get("templates", {}).items():
            patterns = [patterns] if isinstance(patterns, str) else patterns
            if not isinstance(patterns, list) or {*map(type, patterns)} != {str}:
                raise InputError(f"the rule for {names!r} must be a string or a list of strings")
            rule = Rule(patterns)
            for name in map(spaced, names.lower().split(",")):
                self.by_name[name] = rule
                if "*" in name:
                    head, _, tail = name.partition("*")
                    self._wild.insert(0, (head, tail, rule))

    def find(self, name: str) -> tuple[Rule | None, str]:
        """The rule for a name, and the part of the name that is its argument 0."""
        lower = name.lower()
        code = name[:1].upper() + name[1:]
        if code in self.countries:
            return self._country, code
        if lower in self.by_name:
            return self.by_name[lower], name
        for head, tail, rule in self._wild:
            if lower.startswith(head) and lower.endswith(tail, len(head)):
                return rule, name[len(head) : len(name) - len(tail)]
        return None, name

    def boundary_pattern(self) -> str:
        """A regular expression for the names of the templates that open or close a table."""
        names = [name for name, rule in self.by_name.items() if rule.opens or rule.closes]
        return any_of([name for name in names if name[:1] not in "*"], _name_pattern)


def _name_pattern(name: str) -> str:
    return re.escape(name).replace(r"\ ", "[ _]++").replace(r"\*", r"[^{}|<\n]{0,80}")


def spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


@lru_cache(maxsize=4)
def rules_of(path: Path | None) -> Rules:
    """The built-in rules, extended by the file's. A faulty rule in the file is reported now."""
    rules = Rules()
    for name in _BUILT_IN:
        rules.add(read_toml(f"templates/{name}.toml"))
    if path is not None:
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            rules.add(document)
            _check_patterns(document.get("templates", {}))
        except (OSError, ValueError, InputError) as error:
            raise InputError(f"{path}: cannot read these template rules: {error}") from error
    return rules


def _check_patterns(templates: dict[str, str | list[str]]) -> None:
    for names, patterns in templates.items():
        try:
            compile_rule([patterns] if isinstance(patterns, str) else patterns)
        except InputError as error:
            raise InputError(f"in the rule for {names!r}, {error}") from error
