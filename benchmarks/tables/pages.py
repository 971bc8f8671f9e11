"""The pages that the table benchmarks read."""

from collections.abc import Iterator
from pathlib import Path

from natkey_dagster.dumps.export import read_pages


def last_revisions(dump: Path) -> Iterator[tuple[str, str]]:
    """The title and newest text of each article."""
    texts = {page.title: page.revisions[-1].text for page in read_pages(dump) if page.revisions}
    return ((title, text) for title, text in texts.items() if text)
