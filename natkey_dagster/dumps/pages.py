"""Pages and revisions, parsed from one batch of export XML.

pugixml does the parsing, four times faster than lxml here. It has no code to expand or fetch
entities: only XML's five own entities and character references are decoded.
"""

import html
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

import numpy as np
from pugixml import pugi

from natkey_dagster.errors import InputError

T = TypeVar("T")

ARTICLES = frozenset({0})
REJECTED = "natkey-rejected"
"""The attribute of a `text` element that holds the reason why its content was left out."""

_OPTIONS = pugi.PARSE_DEFAULT | pugi.PARSE_WS_PCDATA_SINGLE | pugi.PARSE_FRAGMENT
_REDIRECT = re.compile(r"\s*#[^\s\[]+\s*:?\s*\[\[[^]|#]*(#[^]|]+)")
_TITLE = re.compile(rb"<title>([^<]*)")
_HIDDEN = pugi.XPathQuery("revision[text/@deleted or comment/@deleted]")


class Site(NamedTuple):
    """What a dump says about its wiki. Whatever it leaves out is empty."""

    dbname: str
    language: str
    namespaces: dict[int, str]
    base_url: str


class Revision(NamedTuple):
    id: int
    timestamp: int
    """Seconds since 1970 in UTC."""
    text: str | None
    """None if hidden, unloadable or rejected; empty if blanked or not wikitext."""
    rejected: str = ""
    """Why natkey left the text out, if it did."""
    comment: str | None = ""
    """None if it is hidden."""
    is_hidden: bool = False
    """Whether the wiki has taken the text out of public view."""


class Page(NamedTuple):
    """A page element, or the part of one that a batch holds. Revisions are in the file's order."""

    id: int
    title: str
    namespace: int
    revisions: list[Revision]
    redirect: str | None = None
    """The title that the page redirects to, with any #Section."""
    all_ids: Sequence[int] = ()
    """Of a page that comes with its newest text alone, those of all its revisions."""


class Position(NamedTuple):
    """A place in a dump's XML, after decompression."""

    file: str
    offset: int = 0
    line: int = 1
    last_page: str | None = None
    """The title of the last page that ends before this place."""

    def after(self, xml: bytes | bytearray, length: int) -> "Position":
        """The place `length` bytes into `xml`, which starts here."""
        page_end = xml.rfind(b"</page>", 0, length)
        title = _TITLE.match(xml, xml.rfind(b"<title>", 0, page_end)) if page_end >= 0 else None
        last_page = html.unescape(title[1].decode(errors="replace")) if title else self.last_page
        return self.within_page(xml, 0, length)._replace(last_page=last_page)

    def within_page(self, xml: bytes | bytearray, start: int, end: int) -> "Position":
        """The place after `xml[start:end]`, which starts here and ends no page."""
        # Five times faster than bytes.count, and every byte of a dump passes here.
        lines = np.count_nonzero(np.frombuffer(xml, np.uint8)[start:end] == ord("\n"))
        return self._replace(offset=self.offset + end - start, line=self.line + int(lines))

    def before(self, xml: bytes) -> "Position":
        """Where `xml` would start if it ended here."""
        return self._replace(offset=self.offset - len(xml), line=self.line - xml.count(b"\n"))

    def error(self, cause: str) -> InputError:
        good = f"The last good page is {self.last_page!r}" if self.last_page else "No page is whole"
        return InputError(
            f"{self.file}, line {self.line:,} (byte {self.offset:,} of its XML): {cause}. {good}."
        )


def parse_xml(xml: bytes, start: Position) -> Any:
    """The pugixml document of a sequence of elements. Its nodes live only as long as it does."""
    document = pugi.XMLDocument()
    result = document.load_buffer(xml, len(xml), _OPTIONS, pugi.ENCODING_UTF8)
    # pugixml takes a zero byte for the end of its input.
    if (zero := xml.find(b"\0")) >= 0:
        raise start.after(xml, zero).error("the XML is malformed (it holds a zero byte)")
    if not result:
        cause = f"the XML is malformed ({result.description().lower()})"
        raise start.after(xml, result.offset).error(cause)
    return document


@dataclass(frozen=True, slots=True)
class Batch:
    """Whole page elements as raw XML, to be parsed wherever the work is done."""

    site: Site
    progress: int
    """How many bytes of the stored file were read for this batch."""
    xml: bytes
    start: Position

    def pages(
        self,
        namespaces: Collection[int] | None = ARTICLES,
        others: Collection[int] | None = None,
        with_hidden: bool = False,
    ) -> Iterator[Page]:
        """The pages with revisions in these namespaces, or in any if `namespaces` is None.

        With `others`, every other page comes too, but only with its newest revision that is not
        hidden, and only in the namespaces `others` with its text. `with_hidden` puts the revisions
        whose text or comment is hidden before that one.
        """
        document = parse_xml(self.xml, self.start)
        for node in document.children("page"):
            namespace, ids = self._read(self._namespace, node), list[int]()
            if namespaces is None or namespace in namespaces:
                revisions = [self._read(_revision, each) for each in node.children("revision")]
            elif others is not None:
                reader = _page_text if namespace in others else _without_text
                hidden, newest = _hidden_and_newest(node)
                if with_hidden and namespace in others:
                    ids = self._read(_revision_ids, node)
                revisions = [self._read(_hidden, each) for each in hidden if with_hidden]
                revisions += [self._read(reader, each) for each in newest]
            else:
                continue
            if revisions:
                page_id, title = self._read(_id_and_title, node)
                redirect = _redirect(node, revisions[-1])
                yield Page(page_id, title, namespace, revisions, redirect, ids)

    def _read(self, reader: Callable[[Any], T], node: Any) -> T:
        try:
            return reader(node)
        except ValueError as error:
            cause = "text that is not UTF-8" if isinstance(error, UnicodeError) else error
            place = self.start.after(self.xml, node.offset_debug())
            raise place.error(f"this {node.name()} has {cause}") from error

    def _namespace(self, page: Any) -> int:
        if page.child_value("ns"):
            return _number(page, "ns")
        prefix, colon, _ = page.child_value("title").partition(":")
        named = (key for key, name in self.site.namespaces.items() if colon and name == prefix)
        return next(named, 0)


def _id_and_title(page: Any) -> tuple[int, str]:
    return _number(page, "id"), _value(page.child("title").first_child())


def _redirect(page: Any, newest: Revision) -> str | None:
    """The page's head names the target, and its text the section."""
    if not (target := page.child("redirect").attribute("title")):
        return None
    section = _REDIRECT.match(newest.text or "")
    return _value(target) + (section[1].replace("_", " ").strip() if section else "")


def _hidden_and_newest(page: Any) -> tuple[list[Any], list[Any]]:
    hidden, shown = [each.node() for each in page.select_nodes(_HIDDEN)], page.children("revision")
    if hidden:
        shown = [each for each in shown if not _is_hidden(each.child("text"))]
    return hidden, sorted(shown, key=lambda each: each.child_value("timestamp"))[-1:]


def _revision_ids(page: Any) -> list[int]:
    return [_number(each, "id") for each in page.children("revision")]


def _hidden(node: Any) -> Revision:
    is_hidden = _is_hidden(node.child("text"))
    return _without_text(node)._replace(comment=_comment(node) and "", is_hidden=is_hidden)


def _without_text(node: Any) -> Revision:
    return Revision(_number(node, "id"), _timestamp(node.child_value("timestamp")), None)


def _page_text(node: Any) -> Revision:
    """In any content model, since modules are not wikitext."""
    return _without_text(node)._replace(text=_text(node.child("text")))


def _revision(node: Any) -> Revision:
    revision_id, timestamp = _number(node, "id"), _timestamp(node.child_value("timestamp"))
    comment = _comment(node)
    if node.child_value("model") not in ("wikitext", ""):
        return Revision(revision_id, timestamp, "", "", comment)
    element = node.child("text")
    if text := _text(element):
        return Revision(revision_id, timestamp, text, "", comment)
    is_hidden, rejected = _is_hidden(element), element.attribute(REJECTED).value()
    is_empty = element and element.attribute("bytes").value() in ("", "0")
    blank = "" if is_empty and not (is_hidden or rejected) else None
    return Revision(revision_id, timestamp, blank, rejected, comment, is_hidden)


def _is_hidden(element: Any) -> bool:
    return bool(element.attribute("deleted"))


def _comment(node: Any) -> str | None:
    try:
        return node.child_value("comment") or (None if _is_hidden(node.child("comment")) else "")
    except UnicodeDecodeError as error:  # MediaWiki once cut comments within a character.
        return error.object.decode(errors="replace")


def _text(element: Any) -> str:
    first = element.first_child()
    if not first.next_sibling() and not first.name():
        return _value(first)
    parts = list(element.children())  # CDATA sections or comments divide the text.
    if any(part.name() for part in parts):
        raise ValueError("unescaped tags in its text")
    return "".join(map(_value, parts))


def _value(node: Any) -> str:
    """References to a pair of surrogates give its character, and to a lone one U+FFFD."""
    try:
        return node.value()
    except UnicodeDecodeError as error:
        halves = error.object.decode(errors="surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _number(node: Any, name: str) -> int:
    text = node.child_value(name)
    try:
        if abs(number := int(text)) < 2**63:
            return number
    except ValueError:
        pass
    raise ValueError(f"the <{name}> {text[:40]!r}, which is not a 64-bit number")


def _timestamp(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"the <timestamp> {text[:40]!r}, which is not a time") from None
    # A time without a zone is UTC, wherever this runs.
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
