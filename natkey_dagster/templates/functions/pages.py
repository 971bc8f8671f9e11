"""The functions and variables for titles, namespaces and addresses."""

from collections.abc import Callable
from functools import partial

from natkey_dagster.templates.escaping import as_plain_text, url_encoded
from natkey_dagster.templates.failures import ERROR, CallError
from natkey_dagster.templates.frames import Arguments, Function
from natkey_dagster.templates.functions.text import leading_number
from natkey_dagster.templates.titles import Namespaces, Title

SITE_NAME = "Wikipedia"

Reader = Callable[[Namespaces, Title], str]


def _talk(title: Title) -> Title:
    return title._replace(namespace=title.namespace | 1)


def _subject(title: Title) -> Title:
    return title._replace(
        namespace=title.namespace & ~1 if title.namespace > 0 else title.namespace
    )


_OF_NAMESPACE: dict[str, Reader] = {
    "NAMESPACE": lambda site, title: site.names[title.namespace],
    "NAMESPACENUMBER": lambda site, title: str(title.namespace),
    "TALKSPACE": lambda site, title: site.names.get(_talk(title).namespace, ""),
    "SUBJECTSPACE": lambda site, title: site.names.get(_subject(title).namespace, ""),
    "ARTICLESPACE": lambda site, title: site.names.get(_subject(title).namespace, ""),
}
"""These are the same for all articles."""
_OF_TITLE: dict[str, Reader] = {
    "PAGENAME": lambda site, title: title.text,
    "FULLPAGENAME": lambda site, title: site.full_text(title),
    "ROOTPAGENAME": lambda site, title: title.segments[0],
    "BASEPAGENAME": lambda site, title: "/".join(title.segments[:-1]) or title.text,
    "SUBPAGENAME": lambda site, title: title.segments[-1],
    "TALKPAGENAME": lambda site, title: site.full_text(_talk(title)),
    "SUBJECTPAGENAME": lambda site, title: site.full_text(_subject(title)),
    "ARTICLEPAGENAME": lambda site, title: site.full_text(_subject(title)),
}


def _named(name: str, is_encoded: bool, is_variable: bool, given: Arguments) -> str:
    context = given.context
    title = context.namespaces.title(given.first)
    if is_variable:
        title = Title(0, "") if name in _OF_NAMESPACE else context.page()
    text = (_OF_NAMESPACE.get(name) or _OF_TITLE[name])(context.namespaces, title) if title else ""
    return as_plain_text(url_encoded(text, "WIKI") if is_encoded else text)


def _names(is_variable: bool) -> dict[str, Function]:
    """Each has a twin for use in addresses, with an E at its end."""
    return {
        name + suffix: partial(_named, name, bool(suffix), is_variable)
        for name in (*_OF_NAMESPACE, *_OF_TITLE)
        for suffix in ("", "E")
    }


def _namespace(given: Arguments) -> str:
    namespaces = given.context.namespaces
    number = int(leading_number(given.first)) or namespaces.number(given.first)
    if number is None and given.first != "0":
        raise CallError(ERROR)
    return namespaces.names.get(number or 0, "")


def _titleparts(given: Arguments) -> str:
    namespaces = given.context.namespaces
    if (title := namespaces.title(given.first)) is None:
        return "" if given.first.startswith("#") else given.first
    count, start = (int(leading_number(given.at(position))) for position in (1, 2))
    segments = namespaces.full_text(title).split("/", 24)[start - (start > 0) :]
    return "/".join(segments[: count or None])


def _address(scheme: str | None, given: Arguments) -> str:
    namespaces = given.context.namespaces
    if (title := namespaces.title(given.first)) is None:
        raise CallError(ERROR)
    name, query = url_encoded(namespaces.full_text(title), "WIKI"), given.at(1)
    path = f"/w/index.php?title={name}&{query}" if query else f"/wiki/{name}"
    return path if scheme is None else scheme + given.context.server + path


FUNCTIONS: dict[str, Function] = {
    **_names(is_variable=False),
    "ns": _namespace,
    "nse": lambda given: url_encoded(_namespace(given), "WIKI"),
    "#titleparts": _titleparts,
    "localurl": partial(_address, None),
    "fullurl": partial(_address, ""),
    "canonicalurl": partial(_address, "https:"),
    "PROTECTIONLEVEL": lambda _: "",
}
VARIABLES: dict[str, Function] = {
    **_names(is_variable=True),
    "SITENAME": lambda _: SITE_NAME,
    "SERVER": lambda given: given.context.server,
    "SERVERNAME": lambda given: given.context.server.removeprefix("//"),
    "SCRIPTPATH": lambda _: "/w",
    "CONTENTLANGUAGE": lambda given: given.context.language.code,
    "CONTENTLANG": lambda given: given.context.language.code,
    "PAGELANGUAGE": lambda given: given.context.language.code,
    # As on Wikipedia. Templates take an empty one for a preview, and show warnings.
    "REVISIONID": lambda _: "-",
}
