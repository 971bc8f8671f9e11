"""A wiki's stored templates, looked up by title."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from natkey_dagster.store.catalogue.pages import WIKI_TEMPLATES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates

READ_AT_ONCE = 50_000
"""With more templates than this, each is read when it is first called."""


def template_id(title: str) -> int:
    """What stands for a `page_id` in the datasets of templates. No page has a negative one."""
    return -2 - (fingerprint(title) >> 2)


@lru_cache(maxsize=1)
def stored_templates(files: FileSet) -> WikiTemplates:
    """Files never change, so a worker keeps what it has parsed from one slice to the next."""
    if (count := files.count(WIKI_TEMPLATES)) > READ_AT_ONCE:
        return WikiTemplates(_OnDemand(files))
    texts = files.read(WIKI_TEMPLATES, ["title", "text"])
    return WikiTemplates(dict(texts.iter_rows())) if count else NO_TEMPLATES


class _OnDemand(Mapping[str, str]):
    def __init__(self, files: FileSet) -> None:
        self._files = files

    @cached_property
    def _titles(self) -> frozenset[str]:
        return frozenset(self._files.read(WIKI_TEMPLATES, ["title"])["title"].to_list())

    def __getitem__(self, title: str) -> str:
        if title not in self._titles:
            raise KeyError(title)
        return self._files.read(WIKI_TEMPLATES, ["text"], [template_id(title)]).item()

    def __iter__(self) -> Iterator[str]:
        return iter(self._titles)

    def __len__(self) -> int:
        return len(self._titles)
