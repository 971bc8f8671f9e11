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


class PairNetwork(nn.Module):
    """Scores each of `relations` for column pairs. None among them is the negative relation."""

    def __init__(
        self,
        encoder: Any,
        tokenizer: Any,
        relations: Sequence[str | None],
        settings: NeuralSettings,
    ) -> None:
        super().__init__()
        self.tokenizer, self.relations, self.settings = tokenizer, list(relations), settings
        width, heads = encoder.config.hidden_size, encoder.config.num_attention_heads
        self.row_encoder = encoder
        self.table_encoder = nn.TransformerEncoderLayer(width, heads, 4 * width, batch_first=True)
        self.dropout = nn.Dropout(settings.dropout)
        self.row_scores = nn.Linear(width, len(relations))
        if "H" in settings.inputs:
            self.header_encoder = copy.deepcopy(encoder)
            self.header_scores = nn.Linear(width, len(relations))

    def forward(self, pairs: Sequence[ColumnPair]) -> Tensor:
        rows = self._encode(self.row_encoder, [row for pair in pairs for row in self._rows(pair)])
        sizes = [len(pair.left) for pair in pairs]
        grid = pad_sequence(list(rows.split(sizes)), batch_first=True)
        lengths = torch.tensor(sizes, device=rows.device)[:, None]
        padding = torch.arange(grid.shape[1], device=rows.device) >= lengths
        attended = self.table_encoder(grid, src_key_padding_mask=padding)
        tables = attended.masked_fill(padding[..., None], 0).sum(dim=1) / lengths
        scores = self.row_scores(self.dropout(tables))
        if "H" not in self.settings.inputs:
            return scores
        headers = [self._joined(pair.left_header, pair.right_header) for pair in pairs]
        return scores + self.header_scores(self.dropout(self._encode(self.header_encoder, headers)))

    def predict(self, pairs: Sequence[ColumnPair]) -> list[tuple[str | None, float]]:
        """For each pair, the likeliest relation and its probability."""
        self.eval()
        found: list[tuple[str | None, float]] = []
        size = self.settings.batch_size
        with torch.inference_mode():
            for start in range(0, len(pairs), size):
                best = self(pairs[start : start + size]).softmax(dim=1).max(dim=1)
                relations = [self.relations[index] for index in best.indices.tolist()]
                found += zip(relations, best.values.tolist(), strict=True)
        return found

    def _rows(self, pair: ColumnPair) -> list[str]:
        parts = [pair.left, pair.right]
        if "C" in self.settings.inputs:
            parts.append(pair.contexts or [""] * len(pair.left))
        return [self._joined(*row) for row in zip(*parts, strict=True)]

    def _joined(self, *texts: str) -> str:
        return f" {self.tokenizer.sep_token} ".join(texts)

    def _encode(self, encoder: Any, texts: list[str]) -> Tensor:
        """Each text's [CLS] vector. Texts of like length go together, to spare padding."""
        tokens = self.tokenizer(texts, truncation=True, max_length=self.settings.max_length)
        ids = [torch.tensor(row) for row in tokens["input_ids"]]
        order = torch.tensor([len(row) for row in ids]).argsort(stable=True)
        pad = self.tokenizer.pad_token_id
        vectors = []
        for chunk in order.split(_ROWS_AT_ONCE):
            batch = pad_sequence([ids[index] for index in chunk.tolist()], True, pad)
            batch = batch.to(encoder.device)
            vectors.append(encoder(batch, attention_mask=batch != pad).last_hidden_state[:, 0])
        return torch.cat(vectors)[order.argsort()]
