"""What the name of a dump file says about it."""

import re
from datetime import date
from pathlib import PurePath

NAMED_PAGE = "{wiki}-{date}-named-p{page}r{revisions}.xml.gz"
"""The files that natkey writes for a page fetched from the API."""
USED_PAGES = "{wiki}-{date}-named-templates-{digest}.xml.gz"
"""Those for the templates, modules and redirects that such pages use."""
FROM_API = "*-named-*.xml.gz"
PROJECTS = (
    "wiki|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage|wikimedia"
)
_WIKI = re.compile(rf"[a-z][a-z0-9_]*(?:{PROJECTS})(?=[-.])")
_DATE = re.compile(r"(?<![^-_.])(20\d\d)(-?)(\d\d)\2(\d\d)(?:\d{6})?(?![^-_.])")
"""Special:Export adds the time of day."""


def parse_name(filename: str | PurePath) -> tuple[str | None, date | None]:
    """The wiki and the dump date in a name such as `enwiki-20260101-pages-meta-history.xml.7z`.

    Either is None if the name does not give it.
    """
    name = PurePath(filename).name
    wiki = _WIKI.match(name)
    return wiki[0] if wiki else None, _date_in(name)


def _date_in(name: str) -> date | None:
    found = _DATE.search(name)
    try:
        return date(int(found[1]), int(found[3]), int(found[4])) if found else None
    except ValueError:
        return None
