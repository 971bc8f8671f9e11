"""The pages that a wiki's articles can transclude."""

import re
from collections.abc import Mapping
from functools import cached_property

from natkey_dagster.templates.titles import Title

_CALLS_ARTICLE = re.compile(r"\{\{\s*+(?::|#(?i:lst|section))")
_MEANT_FOR_TRANSCLUSION = re.compile(r"<(?:onlyinclude|noinclude|section\s)", re.I)


def canonical_title(namespace: int, title: str) -> str:
    """`Template:Name` or `Module:Name` whatever the wiki calls them; an article's own title."""
    return Title(namespace, title.partition(":")[2] if namespace else title).canonical


def is_template(title: str) -> bool:
    """Or a module; not an article."""
    return title.startswith(("Template:", "Module:"))


def is_transcludable(article: str) -> bool:
    """Whether an article's text marks parts for other pages to show, or begins with a table."""
    return article.startswith("{|") or _MEANT_FOR_TRANSCLUSION.search(article) is not None


class WikiTemplates:
    """The newest text of each such page, by canonical title. `texts` may load them on demand."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    def may_serve(self, wikitext: str) -> bool:
        """Whether any call in it could be run. Without templates, only articles can be called."""
        if self._has_templates:
            return "{{" in wikitext
        brace = wikitext.find("{", int(wikitext.startswith("{|"))) if self.texts else -1
        return brace >= 0 and _CALLS_ARTICLE.search(wikitext, brace) is not None

    @cached_property
    def _has_templates(self) -> bool:
        return any(is_template(title) for title in self.texts)


NO_TEMPLATES = WikiTemplates({})
