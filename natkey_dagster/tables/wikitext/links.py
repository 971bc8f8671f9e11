"""Internal links, files and categories: what each shows, and what it points to."""

import re
from functools import cache
from html import unescape
from urllib.parse import unquote

from natkey_dagster.resources import read_toml
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Item
from natkey_dagster.tables.wikitext.preprocess import NOTHING
from natkey_dagster.tables.wikitext.styles import strip_styles

# The label may hold single brackets, and may end in one: [[Page|[1]]]. Letters that follow a link
# are its trail, and become part of it.
_LINK = re.compile(
    r"\[\[(?<!\[\[\[)([^\[\]{}<>|\n\x02]++"
    r"(?:\|(?:[^\[\]]++|\[[^\[\]]*+\](?=[^\]]|\]\])|\[(?!\[)|\](?!\]))*+)?\]\][a-z]*+)"
)
_EXTERNAL = re.compile(
    r"\[(?:(?i:https?|ftps?|ircs?|git|svn|sftp|telnet|gopher)://|//|mailto:|news:)"
    r"[^\[\]<>\"\s]++[^\S\n]*+((?:[^\[\]\n]++|\[(?![A-Za-z]*+:|//))*+)\]"
)
_IMAGE_NAME = re.compile(r"\.(?:svg|png|jpe?g|gif|tiff?|webp)\s*$", re.I)
_IMAGE_OPTION = re.compile(r"\d*+x?\d*+ ?(?:px|пкс|بك|픽셀|像素)++|upright.*|\w++=.*", re.S)

_TRAIL = re.compile("[a-z]++")

_Link = tuple[str, Item | None, str | None]
"""What a link shows, its words and target if it leads to a page, and an image's alternative."""


@cache
def _names() -> dict[str, frozenset[str]]:
    names = read_toml("tables/wikitext/names.toml")
    return {kind: frozenset(words.replace("\n", "").split("|")) for kind, words in names.items()}


class Links:
    """Reads the links of one wiki, each distinct link once."""

    def __init__(self, dialect: Dialect) -> None:
        self._files = _names()["file"] | {dialect.file_namespace}
        self._unseen = _names()["category"] | _names()["language"] | {dialect.category_namespace}
        self._links = Memo(self._with_trail, 2_000_000)

    def replace(self, text: str, links: list[Item], images: list[str]) -> str:
        """Replace links by what they show, and add them and their images to the lists."""
        for _ in ("links", "files whose captions held links"):
            if "[[" not in text:
                break
            parts = _LINK.split(text)
            for at in range(1, len(parts), 2):
                parts[at], link, image = self._links[parts[at]]
                if link:
                    links.append(link)
                elif image is not None:
                    images.append(image)
            text = "".join(parts)
        return _EXTERNAL.sub(_label, text) if "[" in text else text

    def _with_trail(self, written: str) -> _Link:
        inside, _, trail = written.rpartition("]]")
        shown, link, image = self._link(inside)
        return shown + trail, Item(link.text + trail, link.link) if link and trail else link, image

    def _link(self, inside: str) -> _Link:
        target, pipe, label = inside.partition("|")
        if ":" in target:
            prefix, _, rest = target.partition(":")
            prefix = prefix.replace("_", " ").strip().lower()
            if not prefix:
                target = rest
            elif rest.startswith("//"):
                return f"[[{inside}]]", None, None
            elif prefix in self._unseen:
                return "", None, None
            elif prefix in self._files or (prefix != "media" and _IMAGE_NAME.search(rest)):
                return _image(label)
        if pipe and not label:
            return f"[[{inside}]]", None, None
        if "%" in target:
            target = unquote(target)
        shown = label or target
        name = (unescape(target) if "&" in target else target).replace("_", " ")
        page, _, section = " ".join(name.split()).partition("#")
        page, section = page[:1].upper() + page[1:].rstrip(), section.lstrip()
        link = Item(strip_styles(shown)[0], f"{page}#{section}" if section else page)
        if "'" in shown:  # Its apostrophes do not join those around the link.
            shown = f"{NOTHING}{shown}{NOTHING}"
        return shown, link if page else None, None


def trail_of(after: str) -> str:
    return trail[0] if (trail := _TRAIL.match(after)) else ""


def _label(external: re.Match[str]) -> str:
    return f"{NOTHING}{external[1]}{NOTHING}"


def _image(options: str) -> _Link:
    """Only a framed image shows its caption. Otherwise the caption is its alternative text."""
    names = _names()
    alternative = caption = ""
    is_framed = False
    for option in map(str.strip, options.split("|")):
        if option.startswith("alt="):
            alternative = option[4:]
        elif option in names["frame"]:
            is_framed = True
        elif option not in names["placement"] and not _IMAGE_OPTION.fullmatch(option):
            caption = option
    return f" {caption} " if is_framed else NOTHING, None, alternative or caption
