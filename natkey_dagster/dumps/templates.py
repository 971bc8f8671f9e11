"""The templates of dump files, gathered in memory for the commands that have no home."""

from collections.abc import Iterable
from pathlib import Path

from natkey_dagster.dumps.export import Page, read_batches
from natkey_dagster.templates.pages import (
    NO_TEMPLATES,
    WikiTemplates,
    canonical_title,
    is_transcludable,
)
from natkey_dagster.templates.titles import MODULES, TEMPLATES

NAMESPACES = (TEMPLATES, MODULES)


class TemplatePages:
    """The newest text of each page that can be transcluded, in whatever order they come."""

    def __init__(self, others: Iterable["TemplatePages"] = ()) -> None:
        self._newest: dict[str, tuple[int, int, str]] = {}
        for other in others:
            for title, revision in other._newest.items():
                self._keep(title, revision)

    @classmethod
    def of(cls, path: Path) -> "TemplatePages":
        pages = cls()
        for batch in read_batches(path):
            for piece in batch.pages((), others=(0, *NAMESPACES)):
                pages.add(piece)
        return pages

    def add(self, piece: Page) -> None:
        shown = [each for each in piece.revisions if each.text is not None]
        if shown and piece.namespace in (0, *NAMESPACES):
            newest = max(shown, key=lambda each: (each.timestamp, each.id))
            title, text = canonical_title(piece.namespace, piece.title), newest.text or ""
            if piece.namespace or title in self._newest or is_transcludable(text):
                self._keep(title, (newest.timestamp, newest.id, text))

    def _keep(self, title: str, revision: tuple[int, int, str]) -> None:
        self._newest[title] = max(revision, self._newest.get(title, revision))

    def templates(self) -> WikiTemplates:
        texts = {title: text for title, (_, _, text) in self._newest.items()}
        return WikiTemplates(texts) if texts else NO_TEMPLATES
