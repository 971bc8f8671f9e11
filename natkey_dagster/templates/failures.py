"""Why a call has no text of its own, and how that travels through the calls around it.

A failed call leaves a strip marker, as MediaWiki leaves a red link or an error message. A template
may test for it or throw it away. Only one that would show it fails in turn.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from natkey_dagster.templates.tags import DELIMITER, MARKER, content_of, marker

MISSING = "missing"
ERROR = "error"
LUA_ERROR = "Lua error"
WIKIDATA = "Wikidata"
UNSUPPORTED = "unsupported"
LIMIT = "limit"

_FAILED = "failed"
_ERROR_TAG = r'<(strong|span|p|div)\s(?:[^<>]*?\s)?class="(?:[^"<>]*?\s)?error[\s"]'
_ERROR = re.compile(_ERROR_TAG)
_ERROR_ELEMENT = re.compile(_ERROR_TAG + r"(?:[^<]++|<(?!/\1>))*+(?:</\1>)?")
_NOTE = re.compile(
    r'<sup class="[^"<>]*Inline-Template(?:[^<]++|<(?!/?sup))*+</sup>|<span class="error"></span>'
)
_UNSEEN = re.compile(r"<[A-Za-z][^<>]*+>|\[\[(?:Category|File|Image):[^\[\]]*+\]\]")


class CallError(Exception):
    """Ends the nearest call."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class ExhaustedError(Exception):
    """A limit is reached. It ends the whole call that the article wrote."""


class Failure(NamedTuple):
    name: str
    """The canonical title of the template or module, or the name of the function."""
    reason: str
    text: str
    """The canonical text of the call."""

    @property
    def marked(self) -> str:
        """Errors look like MediaWiki's, for {{#iferror}} and the modules that do the same."""
        found = marker(_FAILED, "\n".join(self))
        is_error = self.reason in (ERROR, LUA_ERROR, LIMIT)
        return f'<strong class="error">{found}</strong>' if is_error else found

    @property
    def passed_on(self) -> str:
        """The reason why a call that shows this one fails."""
        return f"{MISSING} {self.name}" if self.reason == MISSING else self.reason


def has_error(text: str) -> bool:
    return "error" in text and _ERROR.search(text) is not None


def failures_in(text: str) -> Iterator[Failure]:
    if f"--{_FAILED}-" in text:
        yield from filter(None, map(_failure, MARKER.finditer(text)))


def check_known(text: str) -> str:
    """A condition cannot be decided on what the wiki knows and natkey does not."""
    if DELIMITER in text:
        for failure in failures_in(text):
            if failure.reason in (WIKIDATA, UNSUPPORTED):
                raise CallError(failure.reason)
    return text


def seen_part(text: str) -> str:
    """Roughly: without tags, files and categories."""
    return _UNSEEN.sub("", text)


def shown_reason(text: str) -> str | None:
    """Why a reader would see a failure in this text, if they would."""
    if DELIMITER in text:
        for failure in failures_in(seen_part(text)):
            return failure.passed_on
    if "error" not in text:
        return None
    # A small note beside a value is a warning, which readers of tables drop. Alone, it is an error.
    rest, notes = _NOTE.subn("", text)
    is_error = has_error(rest) or (notes and not seen_part(rest).strip())
    return ERROR if is_error else None


def without_failures(text: str) -> str:
    """Failed calls as their canonical text, and no error messages."""
    if has_error(text):
        text = _ERROR_ELEMENT.sub(_failed_calls, text)
    return MARKER.sub(_canonical_text, text) if f"--{_FAILED}-" in text else text


def _failed_calls(error: re.Match[str]) -> str:
    return "".join([failure.text for failure in failures_in(error[0])])


def _canonical_text(found: re.Match[str]) -> str:
    failure = _failure(found)
    return failure.text if failure else found[0]


def _failure(found: re.Match[str]) -> Failure | None:
    """A module can write a marker too, with anything in it."""
    name, reason, text = [*content_of(found).split("\n", 2), "", ""][:3]
    return Failure(name[:300], reason[:300], text) if found[1] == _FAILED else None
