"""Page titles, and a wiki's names for its namespaces."""

import re
from collections.abc import Iterable
from html import unescape
from typing import NamedTuple

TEMPLATES, MODULES = 10, 828
_SUBJECTS = {
    2: "User", 4: "Project", 6: "File", 8: "MediaWiki", TEMPLATES: "Template", 12: "Help",
    14: "Category", MODULES: "Module",
}  # fmt: skip
CANONICAL_NAMES = {
    -2: "Media", -1: "Special", 0: "", 1: "Talk", **_SUBJECTS,
    **{number + 1: f"{name} talk" for number, name in _SUBJECTS.items()},
}  # fmt: skip
_WITHOUT_SUBPAGES = (0, 6, 14)
_ILLEGAL = re.compile(r"[\x00-\x1f\x7f<>\[\]{}|]|%[0-9A-Fa-f]{2}|~~~|^:|(?:^|/)\.\.?(?:/|$)")
_SPACES = re.compile("[ _\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_MAX_BYTES = 255


class Title(NamedTuple):
    namespace: int
    text: str
    fragment: str = ""

    @property
    def canonical(self) -> str:
        """As `WikiTemplates` knows it."""
        prefix = CANONICAL_NAMES.get(self.namespace, self.namespace)
        return f"{prefix}:{self.text}" if self.namespace else self.text

    @property
    def segments(self) -> list[str]:
        """The names of its root page and of each subpage."""
        return [self.text] if self.namespace in _WITHOUT_SUBPAGES else self.text.split("/")


class Namespaces:
    """The English names are valid on every wiki, beside its own."""

    def __init__(self, own_names: Iterable[tuple[int, str]] = ()) -> None:
        self.names = CANONICAL_NAMES | {4: "Wikipedia", 5: "Wikipedia talk"} | dict(own_names)
        self._numbers = {
            name.lower(): number
            for names in ({6: "Image", 7: "Image talk"}, CANONICAL_NAMES, self.names)
            for number, name in names.items()
        }

    def number(self, name: str) -> int | None:
        return self._numbers.get(_SPACES.sub(" ", name).strip().lower())

    def title(self, written: str, namespace: int = 0) -> Title | None:
        """None if it is not valid. `namespace` is that of a title without a prefix."""
        text = _DIRECTION_MARKS.sub("", unescape(written) if ";" in written else written)
        text, _, fragment = _SPACES.sub(" ", text).strip(" ").partition("#")
        if text.startswith(":"):
            text, namespace = text[1:], 0
        prefix, colon, rest = text.partition(":")
        if colon and (number := self.number(prefix)):
            text, namespace = rest, number
        text = text.lstrip(" ").rstrip(" \n")
        if not text or _ILLEGAL.search(text) or len(text.encode(errors="replace")) > _MAX_BYTES:
            return None
        return Title(namespace, upper_first(text), fragment)

    def full_text(self, title: Title) -> str:
        prefix = self.names.get(title.namespace)
        return f"{prefix}:{title.text}" if prefix else title.text


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
