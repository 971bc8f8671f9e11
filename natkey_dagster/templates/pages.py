"""The pages that a wiki's articles can transclude."""

import re
from collections.abc import Mapping

from natkey_dagster.templates.titles import Title

_MEANT_FOR_TRANSCLUSION = re.compile(r"<(?:onlyinclude|noinclude|section\s)", re.I)


def canonical_title(namespace: int, title: str) -> str:
    """`Template:Name` or `Module:Name` whatever the wiki calls them; an article's own title."""
    return Title(namespace, title.partition(":")[2] if namespace else title).canonical


def is_transcludable(article: str) -> bool:
    """Whether an article's text marks parts for other pages to show, or begins with a table."""
    return article.startswith("{|") or _MEANT_FOR_TRANSCLUSION.search(article) is not None


class WikiTemplates:
    """The newest text of each such page, by canonical title. `texts` may load them on demand."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts


NO_TEMPLATES = WikiTemplates({})
