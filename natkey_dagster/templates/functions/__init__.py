"""MediaWiki's parser functions and variables, by their English names.

Those in capitals must be written so. The others may be written in any case.
"""

from natkey_dagster.templates.failures import UNSUPPORTED, WIKIDATA, CallError
from natkey_dagster.templates.frames import Arguments, Function
from natkey_dagster.templates.functions import conditions, pages, sections, text, times


def unsupported(_: Arguments) -> str:
    raise CallError(UNSUPPORTED)


def _wikidata(_: Arguments) -> str:
    raise CallError(WIKIDATA)


_OF_THE_WIKI = (
    "NUMBEROFARTICLES NUMBEROFPAGES NUMBEROFFILES NUMBEROFEDITS NUMBEROFUSERS NUMBEROFADMINS "
    "NUMBEROFACTIVEUSERS PAGESINCATEGORY PAGESINCAT PAGESIZE PAGEID REVISIONUSER REVISIONSIZE"
)
"""Dumps do not tell these."""

FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys([*_OF_THE_WIKI.split(), "int", "msgnw", "filepath"], unsupported),
    **dict.fromkeys(["#property", "#statements"], _wikidata),
    **conditions.FUNCTIONS,
    **pages.FUNCTIONS,
    **sections.FUNCTIONS,
    **text.FUNCTIONS,
    **times.FUNCTIONS,
}
VARIABLES: dict[str, Function] = {
    **dict.fromkeys(_OF_THE_WIKI.split(), unsupported),
    "!": lambda _: "|",
    "=": lambda _: "=",
    **pages.VARIABLES,
    **times.VARIABLES,
}
