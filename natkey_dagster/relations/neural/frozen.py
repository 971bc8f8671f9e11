"""The paper's network for a CPU: the encoder stays frozen, and so reads each text only once."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import torch
from torch import Tensor, nn

from natkey_dagster.progress import track
from natkey_dagster.relations.neural.network import Network
from natkey_dagster.relations.synthetic import ColumnPair

_WIDTH = 192
_LABEL_WEIGHT = 12.0
"""At the start, a relation's score is this times the cosine of its label and the header."""
_TEXTS_AT_ONCE = 4096


@lru_cache(maxsize=1)
def known_vectors(encoder: str) -> dict[str, Tensor]:
    """The networks of an ablation share them."""
    return {}


class FrozenNetwork(Network):
    """Cells, contexts and headers are encoded apart, where the paper joins them into one text."""

    def _build(self, width: int, heads: int) -> None:
        self.row_encoder.requires_grad_(False)
        parts = 3 if "C" in self.settings.inputs else 2
        self.row_layer = nn.Sequential(nn.Linear(parts * width, _WIDTH), nn.GELU())
        self.table_encoder = nn.TransformerEncoderLayer(_WIDTH, 4, _WIDTH, 0, batch_first=True)
        self.row_scores = nn.Linear(_WIDTH, len(self.relations))
        if "H" in self.settings.inputs:
            self.header_scores = nn.Linear(2 * width, len(self.relations))
            self.register_buffer("label_vectors", torch.zeros(len(self.relations), width))

    def prepare(self, labels: Sequence[str], tables: Iterable[ColumnPair]) -> None:
        """Encode all that training will read, and start each relation from its label."""
        texts = [text for table in tables for column in self._columns(table) for text in column]
        self._learn_vectors(texts, "Encoding cells")
        if "H" in self.settings.inputs:
            self.label_vectors = self._vectors(labels)

    def forward(self, pairs: Sequence[ColumnPair]) -> Tensor:
        columns = zip(*map(self._columns, pairs), strict=True)
        rows = torch.cat(
            [self._vectors([text for own in part for text in own]) for part in columns], 1
        )
        rows = self.row_layer(self.dropout(rows * rows.shape[1] ** 0.25))
        scores = self.row_scores(self.dropout(self._averaged(self.table_encoder, rows, pairs)))
        if "H" not in self.settings.inputs:
            return scores
        left = self._vectors([pair.left_header for pair in pairs])
        right = self._vectors([pair.right_header for pair in pairs])
        scores = scores + _LABEL_WEIGHT * right @ self.label_vectors.T
        return scores + self.header_scores(self.dropout(torch.cat([left, right], 1) * 4))

    def _columns(self, pair: ColumnPair) -> list[list[str]]:
        contexts = [pair.contexts or [""] * len(pair.left)] if "C" in self.settings.inputs else []
        return [pair.left, pair.right, *contexts]

    def _vectors(self, texts: Sequence[str]) -> Tensor:
        self._learn_vectors(texts)
        known = known_vectors(self.settings.encoder)
        return torch.stack([known[text] for text in texts])

    def _learn_vectors(self, texts: Sequence[str], activity: str = "") -> None:
        known = known_vectors(self.settings.encoder)
        new = sorted({text for text in texts if text not in known})
        starts = range(0, len(new), _TEXTS_AT_ONCE)
        for start in track(starts, activity) if activity else starts:
            some = new[start : start + _TEXTS_AT_ONCE]
            with torch.no_grad():
                vectors = self._encode(self.row_encoder.eval(), some)
            vectors *= torch.tensor(list(map(bool, some)), device=vectors.device)[:, None]
            known.update(zip(some, vectors, strict=True))

    def _pooled(self, states: Tensor, is_token: Tensor) -> Tensor:
        return nn.functional.normalize((states * is_token[..., None]).sum(dim=1))
