"""What a running call may know of its wiki and its page. All that it asks for is noted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from time import thread_time
from typing import TypeVar

from natkey_dagster.templates.dates import EPOCH
from natkey_dagster.templates.failures import UNSUPPORTED, CallError, ExhaustedError
from natkey_dagster.templates.language import Language, language_of
from natkey_dagster.templates.limits import MAX_STEPS, STEPS_FOR_A_LIMIT
from natkey_dagster.templates.titles import Namespaces, Title

_REDIRECT = re.compile(r"\s*+#(?:(?i:redirect)|([^\s\[:#*<{]++))\s*+:?\s*+\[\[([^\[\]|\n]++)[|\]]")
_MAX_REDIRECTS = 2
_KEPT_PAGES = 5000
"""A large wiki's pages are read from disk one at a time."""

Value = TypeVar("Value")
Revision = tuple[str, int]
"""The title of the page that is being read, and the time of its revision."""
NO_REVISION: Revision = "", 0


@dataclass
class Trace:
    """What a result depends on and cost, which a cached result must tell again."""

    looked_up: set[str] = field(default_factory=set)
    """Canonical titles, found or not."""
    fallbacks: list[tuple[str, str]] = field(default_factory=list)
    """The template and the reason for each call that fell back."""
    is_local: bool = False
    """Whether it holds only for this page at this time."""
    rows_reason: str = ""
    """Why a rule wrote rows, if one did. They fit only a table that a rule writes too."""
    steps: int = 0
    inner_steps: int = 0
    """Those of the article's calls in its arguments, which have limits of their own."""

    def include(self, other: "Trace") -> None:
        self.looked_up |= other.looked_up
        self.fallbacks += other.fallbacks
        self.is_local |= other.is_local
        self.rows_reason = self.rows_reason or other.rows_reason
        self.inner_steps += other.steps + other.inner_steps

    def start_over(self) -> None:
        """After a limit, so that the call can still fall back."""
        self.steps, self.fallbacks = 0, []
        self.inner_steps += STEPS_FOR_A_LIMIT


class Context:
    def __init__(self, texts: Mapping[str, str], language: str, namespaces: Namespaces) -> None:
        self.language_code, self.namespaces = language, namespaces
        self._text = lru_cache(maxsize=_KEPT_PAGES)(texts.get)
        self.revision = NO_REVISION
        self.trace = Trace()
        self.deadline = 0.0
        """The processor time at which Lua must stop."""

    @property
    def language(self) -> Language:
        return language_of(self.language_code)

    @property
    def server(self) -> str:
        """Only the labels of external links are read, so any wiki may pass for a Wikipedia."""
        return f"//{self.language.code}.wikipedia.org"

    def page(self) -> Title:
        return Title(0, self._known(self.revision[0]))

    def now(self) -> datetime:
        return EPOCH + timedelta(seconds=self._known(self.revision[1]))

    def _known(self, value: Value) -> Value:
        self.trace.is_local = True
        if not value:
            raise CallError(UNSUPPORTED)
        return value

    def spend(self, steps: int) -> None:
        self.trace.steps += steps
        if self.trace.steps > MAX_STEPS:
            raise ExhaustedError

    def check_time(self) -> None:
        if thread_time() > self.deadline:
            raise ExhaustedError

    def text_of(self, title: Title) -> str | None:
        self.trace.looked_up.add(canonical := title.canonical)
        return self._text(canonical)

    def follow(self, title: Title) -> tuple[Title, str | None]:
        """The page that a title leads to, and its text."""
        for _ in range(_MAX_REDIRECTS + 1):
            text = self.text_of(title)
            if text is None or (target := self.redirect_in(text)) is None:
                return title, text
            title = target
        return title, None

    def redirect_in(self, text: str) -> Title | None:
        """Each language has its own word. A list item that links to an article is no redirect."""
        match = _REDIRECT.match(text)
        target = match and self.namespaces.title(match[2])
        if match and target and (not match[1] or target.namespace or match[1].isupper()):
            return target._replace(fragment="")
        return None
