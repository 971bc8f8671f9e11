"""What English words mean, as vectors distilled from a pretrained sentence encoder.

`python -m natkey_dagster.keys.learning.lexicon` rebuilds the shipped lexicon. That needs the extra
`neural` and downloads the encoder; using the lexicon needs neither.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.learning.storage import from_arrays, save_arrays
from natkey_dagster.keys.measures.context import word_mark, words_of
from natkey_dagster.keys.ragged import ABSENT, Ragged, indexes_in

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEXICON_FILE = SHIPPED / "lexicon.npz"
DIMENSIONS = 64
_NUMBERS = ("3", "12", "250", "1998")
"""`words_of` keeps only a number's count of digits, so these stand for all."""


@dataclass(frozen=True)
class Lexicon:
    marks: np.ndarray
    """The `word_mark` of each word, sorted."""
    vectors: np.ndarray

    @staticmethod
    @cache
    def shipped() -> "Lexicon":
        with np.load(LEXICON_FILE, allow_pickle=False) as arrays:
            return from_arrays(Lexicon, arrays)

    def meanings(self, marks: np.ndarray, texts: Ragged) -> np.ndarray:
        """For each text, the unit vector of its words together; zeros if none is known."""
        found = indexes_in(self.marks, marks)
        return unit(texts.sum(self.vectors[found] * (found != ABSENT).astype(np.float32)[:, None]))

    def of_headers(self, described: Described) -> np.ndarray:
        """The meaning of each column's header."""
        names, name_of_column = described.distinct_names
        words = list(map(words_of, names))
        marks = np.array([word_mark(word) for each in words for word in each], dtype=np.uint32)
        return self.meanings(marks, Ragged(list(map(len, words))))[name_of_column]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


def distil(words: list[str], encoded: np.ndarray) -> Lexicon:
    """The main directions of the words' encodings, a byte each. Of words with one mark, such as a
    singular and its plural, the first stays."""
    marks, first = np.unique([word_mark(words_of(word)[0]) for word in words], return_index=True)
    centred = unit(encoded[first]) - unit(encoded[first]).mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -DIMENSIONS:]
    vectors = (127 * unit(centred @ directions)).round()
    return Lexicon(marks.astype(np.uint32), vectors.astype(np.int8))


def _encoded_vocabulary() -> tuple[list[str], np.ndarray]:
    """The encoder's own words, commonest first, each read as a whole sentence."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER).requires_grad_(False)
    vocabulary = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    words = [*_NUMBERS, *(word for word in vocabulary if word.isascii() and word.isalpha())]
    tokens = tokenizer(words, return_tensors="pt")["input_ids"]
    encoded = [encoder(batch).last_hidden_state.mean(dim=1) for batch in tokens.split(512)]
    return words, np.vstack(encoded)


if __name__ == "__main__":
    save_arrays(distil(*_encoded_vocabulary()), LEXICON_FILE)
