"""Fitting the network: each column chooses one subject and relation, or none."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn import functional

from natkey_dagster.progress import track
from natkey_dagster.relations.pairs.inputs import Inputs, read_inputs
from natkey_dagster.relations.pairs.learning.examples import Example
from natkey_dagster.relations.pairs.lexicon import Lexicon, Vocabulary
from natkey_dagster.relations.pairs.network import Weights, log_odds

WIDTH, PAIR_WIDTH = 96, 160
_BATCH = 64
_SYNTHETIC_PER_BATCH = 20
_LEARNING_RATE = 4e-3
_DROPOUT = 0.2
_MIN_TABLES = 2
"""Rarer tokens stay unknown, so that the network meets unknown ones."""


class Encoded(NamedTuple):
    inputs: Inputs
    pairs: np.ndarray
    """This and `relations` have an item for each true relation."""
    relations: np.ndarray
    is_synthetic: bool


def encode(example: Example, lexicon: Lexicon, iris: dict[str, int]) -> Encoded:
    inputs = read_inputs([example.table], [None], lexicon)
    places = zip(inputs.subjects.tolist(), inputs.objects.tolist(), strict=True)
    pairs = {tuple(at - 1 if at else None for at in pair): row for row, pair in enumerate(places)}
    truth = [
        (pairs[subject, column], iris[relation])
        for subject, column, relation, _ in example.relations
        if (subject, column) in pairs and relation in iris
    ]
    rows, relations = np.array(truth, dtype=np.int64).reshape(-1, 2).T
    return Encoded(inputs, rows, relations, example.is_synthetic)


def vocabulary_of(examples: Iterable[Encoded]) -> Vocabulary:
    """Synthetic tables are many and hold made-up words, so they count for less."""
    counts: Counter[int] = Counter()
    for example in examples:
        weight = 1 if example.is_synthetic else 4
        counts.update(dict.fromkeys(example.inputs.tokens.tolist(), weight))
    common = sorted(token for token, count in counts.items() if count >= 4 * _MIN_TABLES)
    return Vocabulary(np.array([0, *common], dtype=np.uint64))


def fit(
    real: Sequence[Encoded],
    synthetic: Sequence[Encoded],
    vocabulary: Vocabulary,
    relations: int,
    steps: int,
) -> Weights:
    """A vector that is added for synthetic tables alone lets the real ones set the odds."""
    torch.manual_seed(0)
    rng = random.Random(0)
    weights = _initial(real[0].inputs, len(vocabulary.hashes) + 1, relations)
    tensors = [getattr(weights, field.name) for field in fields(weights)]
    optimizer = torch.optim.AdamW(tensors, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1, cycle_momentum=False
    )
    for _ in track(range(steps), "Fitting the network"):
        batch = rng.choices(real, k=_BATCH - _SYNTHETIC_PER_BATCH)
        batch += rng.choices(synthetic, k=_SYNTHETIC_PER_BATCH)
        inputs, pairs, truth = _joined(batch, vocabulary)
        dropout = partial(functional.dropout, p=_DROPOUT)
        loss = _loss(*log_odds(weights, inputs, _sum_bags, dropout), inputs.objects, pairs, truth)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    fitted = Weights(*(tensor.detach().numpy() for tensor in tensors))
    return replace(fitted, tokens=fitted.tokens[:-1].astype(np.float16))


def calibrated(weights: Weights, examples: Sequence[Encoded], vocabulary: Vocabulary) -> Weights:
    """With the temperature and the odds of no relation that make held-out labels likeliest."""
    inputs, pairs, truth = _joined(examples, vocabulary)
    tensors: list[Any] = [torch.tensor(array, dtype=torch.float32) for array in astuple(weights)]
    related, unrelated = log_odds(Weights(*tensors), inputs, _sum_bags)

    def loss(guess: np.ndarray) -> float:
        scale, shift = guess.tolist()
        return _loss(
            related * scale + shift, unrelated * scale, inputs.objects, pairs, truth
        ).item()

    scale, shift = minimize(loss, [1, 0], method="Nelder-Mead", tol=0.01).x.tolist()
    relations = weights.relations * scale
    relations[-1, -1] += shift
    return replace(weights, relations=relations, unrelated=weights.unrelated * scale)


def _loss(
    related: Tensor, unrelated: Tensor, objects: np.ndarray, pairs: np.ndarray, truth: np.ndarray
) -> Tensor:
    """Cross-entropy of a softmax over all that each column may be."""
    of_pairs = (related.logsumexp(dim=1) - unrelated[objects]).clip(max=60).exp()
    totals = torch.ones_like(unrelated).index_add(0, torch.from_numpy(objects), of_pairs)
    right = related[pairs, truth] - unrelated[objects[pairs]]
    return (totals.log().sum() - right.sum()) / _BATCH


def _joined(batch: Sequence[Encoded], vocabulary: Vocabulary) -> tuple[Inputs, Any, Any]:
    inputs = Inputs(*map(np.concatenate, zip(*(own.inputs for own in batch), strict=True)))
    pair_counts = np.array([len(own.inputs.objects) for own in batch])
    first_columns = (inputs.widths.cumsum() - inputs.widths).repeat(pair_counts)
    first_pairs = pair_counts.cumsum() - pair_counts
    tokens, weights = vocabulary.rows(inputs.tokens), inputs.token_weights
    # The last token of each synthetic column gives way to the mark of a synthetic table.
    is_marked = np.repeat([own.is_synthetic for own in batch], inputs.widths)
    marks = (inputs.token_counts.cumsum() - 1)[is_marked]
    tokens[marks], weights[marks] = len(vocabulary.hashes), 1
    joined = inputs._replace(
        tokens=tokens,
        measures=torch.from_numpy(inputs.measures),
        subjects=inputs.subjects + first_columns,
        objects=inputs.objects + first_columns,
        pair_measures=torch.from_numpy(inputs.pair_measures),
    )
    pairs = [own.pairs + first for own, first in zip(batch, first_pairs, strict=True)]
    return joined, np.concatenate(pairs), np.concatenate([own.relations for own in batch])


def _sum_bags(vectors: Tensor, rows: np.ndarray, weights: np.ndarray, sizes: np.ndarray) -> Tensor:
    indexes, offsets, shares = map(torch.from_numpy, (rows, sizes.cumsum() - sizes, weights))
    return functional.embedding_bag(
        indexes, vectors, offsets, mode="sum", per_sample_weights=shares
    )


def _initial(inputs: Inputs, tokens: int, relations: int) -> Weights:
    def trained(tensor: torch.Tensor) -> Any:
        return tensor.requires_grad_()

    def drawn(rows: int, columns: int, scale: float = 1) -> Any:
        return trained(torch.randn(rows, columns) * scale / rows**0.5)

    return Weights(
        tokens=trained(torch.randn(tokens, WIDTH) * 0.02),
        measures=drawn(inputs.measures.shape[1] + 1, WIDTH),
        own=drawn(WIDTH + 1, WIDTH),
        left=drawn(WIDTH, WIDTH, 0.2),
        right=drawn(WIDTH, WIDTH, 0.2),
        table=drawn(WIDTH, WIDTH, 0.2),
        subject=drawn(WIDTH, PAIR_WIDTH),
        object=drawn(WIDTH, PAIR_WIDTH),
        pair=drawn(inputs.pair_measures.shape[1] + 1, PAIR_WIDTH, 0.3),
        relations=drawn(PAIR_WIDTH + 1, relations + 1, 0.2),
        unrelated=trained(torch.full([WIDTH], 0.1)),
    )
