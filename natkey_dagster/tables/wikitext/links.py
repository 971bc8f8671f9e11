"""Internal links, files and categories: what each shows, and what it points to."""

import re
from functools import cache
from html import unescape
from urllib.parse import unquote

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.resources import read_toml
from natkey_dagster.tables.wikitext.preprocess import NOTHING

# The label may hold single brackets, and may end in one: [[Page|[1]]].
_LINK = re.compile(
    r"\[\[(?!\[)([^\[\]{}<>|\n\x02]++)"
    r"(?:\|((?:[^\[\]]++|\[[^\[\]]*+\](?=[^\]]|\]\])|\[(?!\[)|\](?!\]))*+))?\]\]"
)
_EXTERNAL = re.compile(
    r"\[(?:(?i:https?|ftps?|ircs?|git|svn|sftp|telnet|gopher)://|//|mailto:|news:)"
    r"[^\[\]<>\"\s]++[^\S\n]*+((?:[^\[\]\n]++|\[(?![a-z]*+:|//))*+)\]"
)
_IMAGE_NAME = re.compile(r"\.(?:svg|png|jpe?g|gif|tiff?|webp)\s*$", re.I)
_IMAGE_SIZE = re.compile(r"\d*x?\d+ ?(?:px|пкс|پك|픽셀|像素)+|upright.*|\w+=.*", re.S)


@cache
def _names() -> dict[str, frozenset[str]]:
    data = read_toml("wikitext/names.toml")
    return {kind: frozenset(words.replace("\n", "").split("|")) for kind, words in data.items()}


def page_name(target: str) -> str:
    """The title of the page that a link leads to, as MediaWiki writes it."""
    if "%" in target or "&" in target:
        target = unescape(unquote(target))
    name = " ".join(target.partition("#")[0].replace("_", " ").split())
    return name[:1].upper() + name[1:]


class Links:
    """Replaces the links of one cell by what they show, and notes their targets and images."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.targets: list[str] = []
        self.images: list[str] = []
        """For each image, its alternative text."""

    def replace(self, text: str) -> str:
        if "[[" in text:
            text = _LINK.sub(self._internal, text)
            if "[[" in text:  # The caption of a file may hold links, now replaced.
                text = _LINK.sub(self._internal, text)
        if "[" in text and ("//" in text or ":" in text):
            text = _EXTERNAL.sub(rf"{NOTHING}\1{NOTHING}", text)
        return text

    def _internal(self, match: re.Match[str]) -> str:
        target, label = match.groups()
        if ":" in target:
            prefix, _, rest = target.partition(":")
            prefix, names = prefix.replace("_", " ").strip().lower(), _names()
            if not prefix:
                target = rest
            elif rest.startswith("//"):
                return match[0]
            elif prefix in names["category"] or prefix == self._dialect.category_namespace:
                return ""
            elif prefix in names["file"] or prefix == self._dialect.file_namespace:
                return self._image(label or "")
            elif prefix in names["language"]:
                return ""
            elif prefix != "media" and _IMAGE_NAME.search(rest):
                return self._image(label or "")
        if label == "":
            return match[0]
        if name := page_name(target):
            self.targets.append(name)
        shown = label or (unquote(target) if "%" in target else target)
        return f"{NOTHING}{shown}{NOTHING}" if "'" in shown else shown

    def _image(self, options: str) -> str:
        """Only a framed image shows its caption. Otherwise the caption is its alternative text."""
        names = _names()
        alternative = caption = ""
        is_framed = False
        for option in map(str.strip, options.split("|")):
            if option.startswith("alt="):
                alternative = option[4:]
            elif option in names["frame"]:
                is_framed = True
            elif option not in names["placement"] and not _IMAGE_SIZE.fullmatch(option):
                caption = option
        self.images.append(alternative or caption)
        return f" {caption} " if is_framed else NOTHING
