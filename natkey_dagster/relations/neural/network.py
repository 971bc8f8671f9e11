"""An encoder per row, a transformer over the rows, an encoder for the headers, scores added."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from natkey_dagster.relations.neural.settings import NeuralSettings
from natkey_dagster.relations.synthetic import ColumnPair

_ROWS_AT_ONCE = 32


class Network(nn.Module):
    """Scores each of `relations` for column pairs. None, the first, is the negative relation."""

    def __init__(
        self,
        encoder: Any,
        tokenizer: Any,
        relations: Sequence[str | None],
        settings: NeuralSettings,
    ) -> None:
        super().__init__()
        self.tokenizer, self.relations, self.settings = tokenizer, list(relations), settings
        self.row_encoder = encoder
        self.dropout = nn.Dropout(settings.dropout)
        self.threshold = 0.0
        """A relation that is less likely gives way to none."""
        self.prior = [0.0] * len(relations)
        """Added to the scores, where training had the relations in other shares than tables do."""
        self._build(encoder.config.hidden_size, encoder.config.num_attention_heads)

    def predict(self, pairs: Sequence[ColumnPair]) -> list[tuple[str | None, float]]:
        """For each pair, the likeliest relation and its probability."""
        self.eval()
        found: list[tuple[str | None, float]] = []
        size = self.settings.batch_size
        with torch.inference_mode():
            for start in range(0, len(pairs), size):
                scores = self(pairs[start : start + size])
                best = (scores + scores.new_tensor(self.prior)).softmax(dim=1).max(dim=1)
                indexes = best.indices * (best.values >= self.threshold)
                relations = [self.relations[index] for index in indexes.tolist()]
                found += zip(relations, best.values.tolist(), strict=True)
        return found

    def _build(self, width: int, heads: int) -> None:
        raise NotImplementedError

    def _averaged(self, layer: nn.Module, rows: Tensor, pairs: Sequence[ColumnPair]) -> Tensor:
        """The mean of each pair's rows, after they have attended to one another."""
        sizes = [len(pair.left) for pair in pairs]
        grid = pad_sequence(list(rows.split(sizes)), batch_first=True)
        lengths = torch.tensor(sizes, device=rows.device)[:, None]
        padding = torch.arange(grid.shape[1], device=rows.device) >= lengths
        attended = layer(grid, src_key_padding_mask=padding)
        return attended.masked_fill(padding[..., None], 0).sum(dim=1) / lengths

    def _encode(self, encoder: Any, texts: list[str]) -> Tensor:
        """A vector for each text. Texts of like length go together, to spare padding."""
        tokens = self.tokenizer(texts, truncation=True, max_length=self.settings.max_length)
        ids = [torch.tensor(row) for row in tokens["input_ids"]]
        order = torch.tensor([len(row) for row in ids]).argsort(stable=True)
        pad = self.tokenizer.pad_token_id
        vectors = []
        for chunk in order.split(_ROWS_AT_ONCE):
            batch = pad_sequence([ids[index] for index in chunk.tolist()], True, pad)
            batch = batch.to(encoder.device)
            states = encoder(batch, attention_mask=batch != pad).last_hidden_state
            vectors.append(self._pooled(states, batch != pad))
        return torch.cat(vectors)[order.argsort()]

    def _pooled(self, states: Tensor, is_token: Tensor) -> Tensor:
        return states[:, 0]


class PairNetwork(Network):
    """The paper's, in which both encoders are trained."""

    def _build(self, width: int, heads: int) -> None:
        self.table_encoder = nn.TransformerEncoderLayer(width, heads, 4 * width, batch_first=True)
        self.row_scores = nn.Linear(width, len(self.relations))
        if "H" in self.settings.inputs:
            self.header_encoder = copy.deepcopy(self.row_encoder)
            self.header_scores = nn.Linear(width, len(self.relations))

    def forward(self, pairs: Sequence[ColumnPair]) -> Tensor:
        rows = self._encode(self.row_encoder, [row for pair in pairs for row in self._rows(pair)])
        scores = self.row_scores(self.dropout(self._averaged(self.table_encoder, rows, pairs)))
        if "H" not in self.settings.inputs:
            return scores
        headers = [self._joined(pair.left_header, pair.right_header) for pair in pairs]
        return scores + self.header_scores(self.dropout(self._encode(self.header_encoder, headers)))

    def _rows(self, pair: ColumnPair) -> list[str]:
        parts = [pair.left, pair.right]
        if "C" in self.settings.inputs:
            parts.append(pair.contexts or [""] * len(pair.left))
        return [self._joined(*row) for row in zip(*parts, strict=True)]

    def _joined(self, *texts: str) -> str:
        return f" {self.tokenizer.sep_token} ".join(texts)
