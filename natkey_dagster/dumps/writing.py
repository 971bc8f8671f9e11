"""Revisions from the API written as export XML, so that they are read like any dump."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from natkey_dagster.atomic import replacing
from natkey_dagster.dumps.api import ApiRevision, NamedPage
from natkey_dagster.dumps.pages import Site

_SCHEMA = 'xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11"'


def write_export(
    path: Path, site: Site, pages: Iterable[tuple[NamedPage, Iterable[ApiRevision]]]
) -> None:
    """Write pages as gzipped XML, a revision at a time. It appears whole or not at all."""
    with (
        replacing(path) as scratch,
        scratch.open("wb") as stored,
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=stored, mtime=0) as file,
    ):
        file.write(_site_xml(site).encode())
        for page, revisions in pages:
            head = _elements(title=page.title, ns=page.namespace, id=page.id)
            redirect = page.redirect and f"<redirect title={quoteattr(page.redirect)} />"
            file.write(f"<page>{head}{redirect}\n".encode(errors="replace"))
            for revision in revisions:
                file.write(_revision_xml(revision).encode(errors="replace"))
            file.write(b"</page>\n")
        file.write(b"</mediawiki>\n")


def _site_xml(site: Site) -> str:
    namespaces = "".join(
        f'<namespace key="{key:d}">{escape(name)}</namespace>\n'
        for key, name in site.namespaces.items()
    )
    return (
        f"<mediawiki {_SCHEMA} xml:lang={quoteattr(site.language)}>\n"
        f"<siteinfo>{_elements(dbname=site.dbname, base=site.base_url)}\n"
        f"<namespaces>\n{namespaces}</namespaces></siteinfo>\n"
    )


def _revision_xml(revision: ApiRevision) -> str:
    head = _elements(
        id=revision.id, timestamp=revision.timestamp, comment=revision.comment, model=revision.model
    )
    is_lost = revision.text is None and not revision.is_hidden
    text = '<text bytes="-1"/>' if is_lost else _elements(text=revision.text)
    return f"<revision>{head}\n{text}</revision>\n"


def _elements(**contents: object) -> str:
    """None stands for what the wiki hides."""
    specials = {"\r": "&#13;", "\0": "\N{REPLACEMENT CHARACTER}"}
    return "".join(
        f'<{tag} deleted="deleted"/>'
        if text is None
        else f"<{tag}>{escape(str(text), specials)}</{tag}>"
        for tag, text in contents.items()
    )
