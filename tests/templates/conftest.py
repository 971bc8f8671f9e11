import pytest

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.expansion import CALLED, new_expander, run_calls
from natkey_dagster.tables.wikitext.styles import visible
from natkey_dagster.templates.calls import split_at_calls
from natkey_dagster.templates.tags import mark_tags

MAY_2024 = 1_714_979_289


class Wiki:
    """A wiki with these pages. `run` gives a text with its calls expanded, entities decoded."""

    def __init__(self, texts, dialect):
        self.expander = new_expander(dialect, texts)

    def run(self, text, title="Rivers", timestamp=MAY_2024):
        self.expander.context.revision = title, timestamp
        pieces, self.looked_up, self.fallbacks = run_calls(
            split_at_calls(mark_tags(text)), self.expander
        )
        return visible("".join(pieces).replace(CALLED, ""))


@pytest.fixture
def wiki():
    def make(texts=None, language="xx", namespaces=None, rules=None, **templates):
        pages = {f"Template:{name}": text for name, text in templates.items()} | (texts or {})
        return Wiki(pages, Dialect.of(language, namespaces or {}, rules))

    return make
