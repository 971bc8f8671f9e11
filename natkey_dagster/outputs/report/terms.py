"""Words as they are searched, and the tables that have each. search.js folds queries alike."""

from collections.abc import Iterable
from itertools import repeat
from pathlib import Path

import polars as pl

from natkey_dagster.outputs.report.pieces import write_piece

LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"} | dict(
    zip("łøđðħıŧƀɓɗƙƴɛɔəǝŋς", "loddhitbbdkyeoeenσ", strict=True)
)
"""Letters that Unicode does not take apart into a plain letter and an accent."""
UNSPACED = r"[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]"
"""Scripts without spaces, in which each letter counts as a word."""

TERM_LENGTH = 60
TEXTS_AT_ONCE = 100_000
PIECE_CHARACTERS = 100_000


def words_of(text: pl.Expr) -> pl.Expr:
    """Without case and accents. A text without letters or digits, such as "#", keeps its signs."""
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{M}", "")
    folded = plain.str.replace_many(LETTERS)
    words = folded.str.replace_all(UNSPACED, " $0 ").str.extract_all(r"[\p{L}\p{N}]+")
    return pl.when(words.list.len() > 0).then(words).otherwise(folded.str.extract_all(r"\S+"))


class Terms:
    """The terms of a text are its words, and all of them in a row."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, str]] = []
        self._postings: list[pl.DataFrame] = []

    def add(self, table: int, texts: Iterable[str]) -> None:
        self._waiting += zip(repeat(table), texts)
        if len(self._waiting) >= TEXTS_AT_ONCE:
            self._split_texts()

    def write(self, folder: Path, field: str) -> list[str]:
        """Write the sorted terms in pieces, and return the first term of each piece."""
        self._split_texts()
        term, tables = pl.col("term"), pl.col("table")
        # JavaScript compares UTF-16, in which these characters come after all others.
        as_compared = term.str.replace_all("[\ue000-\uffff]", "\U0010ffff$0")
        gaps = tables.sort().diff().fill_null(tables.min())
        terms = pl.concat(self._postings).group_by(term).agg(gaps).sort(as_compared)
        size = term.str.len_bytes() + 3 * tables.list.len() + 6
        firsts = []
        pieces = terms.group_by(piece=size.cum_sum() // PIECE_CHARACTERS, maintain_order=True)
        for number, (_, piece) in enumerate(pieces):
            write_piece(folder, f"{field}-{number}", piece.select(term, tables).rows())
            firsts.append(piece["term"][0])
        return firsts

    def _split_texts(self) -> None:
        texts = pl.DataFrame(self._waiting, {"table": pl.Int32, "text": pl.String}, orient="row")
        words = pl.col("words")
        terms = texts.select("table", words=words_of(pl.col("text"))).select(
            "table", term=pl.concat_list(words, words.list.join(" "))
        )
        postings = terms.explode("term").with_columns(pl.col("term").str.head(TERM_LENGTH))
        self._postings.append(postings.filter(pl.col("term") != "").unique())
        self._waiting = []
