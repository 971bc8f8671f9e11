"""The table of rules: the built-in files, then the user's, looked up by template name."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from natkey_dagster.errors import InputError
from natkey_dagster.resources import read_toml
from natkey_dagster.templates.alternation import any_of
from natkey_dagster.templates.rules.rule import Rule

_ENGLISH = ("countries", "subjects", "text", "tables")
_ENGLISH_CODES = ("", "en", "simple")
"""Text that declares no language counts as English."""
_SECTIONS = ("templates", "countries")
_COUNTRY_RULE = {
    "shows": "[[File:Flag.svg]] [[${0:country}|${name|0:country}]]",
    "ignores": "1, variant",
}


class Rules:
    """Names are lower case. One star in a name stands for any text, which a rule has as `${0}`."""

    def __init__(self) -> None:
        self.by_name: dict[str, Rule] = {}
        self.countries: dict[str, str] = {}
        self._wild: list[tuple[str, str, Rule]] = []
        self._flags: dict[str, Rule] = {}

    def add(self, document: dict[str, Any], is_own: bool = False) -> None:
        for section, entries in document.items():
            if section not in _SECTIONS or not isinstance(entries, dict):
                raise InputError(f"expected [templates] or [countries], not {section!r}")
        flag = Rule(_COUNTRY_RULE, is_own)
        for codes, name in document.get("countries", {}).items():
            self._flags.update(dict.fromkeys(codes.split(), flag))
            self.countries.update(dict.fromkeys(codes.split(), str(name)))
        for names, entry in document.get("templates", {}).items():
            try:
                rule = Rule(entry, is_own)
            except InputError as error:
                raise InputError(f"in the rule for {names!r}, {error}") from error
            for name in map(spaced, names.lower().split(",")):
                self.by_name[name] = rule
                if "*" in name:
                    head, _, tail = name.partition("*")
                    self._wild.insert(0, (head, tail, rule))

    def find(self, name: str) -> tuple[Rule | None, str]:
        """The rule for a name, and the part of the name that is its argument 0."""
        lower = name.lower()
        code = name[:1].upper() + name[1:]
        found = [(self._flags.get(code), code), (self.by_name.get(lower), name)]
        found += [
            (rule, name[len(head) : len(name) - len(tail)])
            for head, tail, rule in self._wild
            if lower.startswith(head) and lower.endswith(tail, len(head))
        ]
        found = [each for each in found if each[0]] or [(None, name)]
        return next((each for each in found if each[0] and each[0].is_own), found[0])

    def boundary_pattern(self) -> str:
        """A regular expression for the names of the templates that open or close a table."""
        names = [name for name, rule in self.by_name.items() if rule.opens or rule.closes]
        return any_of([name for name in names if name[:1] not in "*"], _name_pattern) or "(?!)"


def _name_pattern(name: str) -> str:
    return re.escape(name).replace(r"\ ", "[ _]++").replace(r"\*", r"[^{}|<\n]{0,80}")


def spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


@lru_cache(maxsize=4)
def rules_of(path: Path | None, language: str = "") -> Rules:
    """The built-in rules, extended by the file's. A faulty rule in the file is reported now.

    Another language's wiki may mean anything by an English template's name.
    """
    rules = Rules()
    is_english = language.partition("-")[0] in _ENGLISH_CODES
    for name in _ENGLISH * is_english:
        rules.add(read_toml(f"templates/rules/{name}.toml"))
    if path is not None:
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            rules.add(document, is_own=True)
        except (OSError, ValueError, InputError) as error:
            raise InputError(f"{path}: cannot read these template rules: {error}") from error
    return rules
