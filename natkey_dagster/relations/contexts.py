"""The paper's contexts (section 2.2): a sentence that connects the two cells of a row.

An embedded tantivy index stands in for the paper's Elasticsearch; both rank by BM25.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from tantivy import (
    Document,
    Filter,
    Index,
    Occur,
    Query,
    SchemaBuilder,
    TextAnalyzerBuilder,
    Tokenizer,
)

TOP_PARAGRAPHS = 10
EXTRA_WORDS = 3

_SCHEMA = SchemaBuilder().add_text_field("text", stored=True).build()
_ANALYZER = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).build()
# A full stop after an initial or a short title, as in "J. Smith" or "St. Ives", ends nothing.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+(?=[^a-z])")
_QUALIFIER = re.compile(r" \([^()]*\)$")


def write_context_index(paragraphs: Iterable[str], folder: Path) -> int:
    """Index the paragraphs in an empty folder, and return how many there were."""
    # With one thread, paragraphs that score the same keep their order.
    writer = Index(_SCHEMA, str(folder)).writer(num_threads=1)
    count = 0
    for text in paragraphs:
        writer.add_document(Document(text=text))
        count += 1
    writer.commit()
    writer.wait_merging_threads()
    return count


class ContextIndex:
    def __init__(self, folder: Path) -> None:
        self._searcher = Index.open(str(folder)).searcher()

    def context(self, left: str, right: str) -> str:
        """The context of two entities, or '' if no paragraph that is long enough names both."""
        mentions = [_ANALYZER.analyze(_QUALIFIER.sub("", entity)) for entity in (left, right)]
        if not all(mentions):
            return ""
        both = Query.boolean_query([(Occur.Must, _phrase(words)) for words in mentions])
        shortest = sum(map(len, mentions)) + EXTRA_WORDS
        for _, address in self._searcher.search(both, TOP_PARAGRAPHS, count=False).hits:
            paragraph = self._searcher.doc(address)["text"][0]
            if len(_ANALYZER.analyze(paragraph)) >= shortest:
                return _choose_sentences(paragraph, mentions)
        return ""


def _phrase(words: list[str]) -> Query:
    if len(words) == 1:
        return Query.term_query(_SCHEMA, "text", words[0])
    return Query.phrase_query(_SCHEMA, "text", [*words])


def _choose_sentences(paragraph: str, mentions: list[list[str]]) -> str:
    """The first sentence with both mentions, or else the first with each."""
    phrases = [_spaced(words) for words in mentions]
    first: dict[int, str] = {}
    for sentence in _SENTENCE_END.split(paragraph):
        words = _spaced(_ANALYZER.analyze(sentence))
        mentioned = [side for side, phrase in enumerate(phrases) if phrase in words]
        if len(mentioned) == len(phrases):
            return sentence
        for side in mentioned:
            first.setdefault(side, sentence)
    return " ".join(first[side] for side in sorted(first))


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
