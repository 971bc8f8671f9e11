"""The feature set of Table 1, laid out as the paper's forest takes it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.candidates import Candidates, Columns
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.header_distances import DISTANCES
from natkey_dagster.keys.evaluation.neighbours import Neighbours
from natkey_dagster.keys.evaluation.references import REFERENCES
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.measures.texts import DATA_TYPES, SPECIAL_CHARACTERS

RESERVED = -1.0
"""For the places past a candidate's arity, and for what could not be measured."""


class Family(NamedTuple):
    """A row of Table 1."""

    name: str
    group: str
    """L, T or S: local, temporal or spatial."""
    measures: tuple[str, ...]
    per_column: bool = False
    relative_to: str | None = None
    absolute: bool = True


def _by_distance(feature: str) -> tuple[str, ...]:
    return tuple(f"{feature}_{distance}" for distance in DISTANCES)


_TYPES = (*DATA_TYPES, "linked", "ranking_steps", "images", "templates", "page_names")
FAMILIES = (
    Family("capitalLetters", "L", ("capitals",), True, "characters"),
    Family("chars", "L", ("characters",), True, "rows"),
    Family("words", "L", ("words",), True, "rows"),
    Family("colPosition", "L", ("position",), True),
    Family("dataType", "L", _TYPES, True, "rows", absolute=False),
    Family("dimensions", "L", ("rows", "width")),
    Family("distanceBetweenColumns", "L", ("column_distance",)),
    Family("hasHeader", "L", ("has_header",), True),
    Family("header", "L", ("header_hash",), True),
    Family("keyArity", "L", ("arity",)),
    Family("links", "L", ("links",), True, "rows"),
    Family("specialChars", "L", tuple(SPECIAL_CHARACTERS), True, "characters"),
    Family("styleMarkups", "L", ("bold", "italic", "other_style"), True, "characters"),
    Family("uniqueCols", "L", ("unique_columns",), False, "width"),
    Family("uniqueness", "L", ("distinct",), False, "rows", absolute=False),
    Family("candidateUniquenessOverTime", "T", ("unique_versions",), False, "versions", False),
    Family("individualUniquenessOverTime", "T", ("unique_versions",), True, "versions", False),
    Family("colPositionChanges", "T", ("position_changes",), True, "versions"),
    Family("deletes", "T", ("deletes",), False, "values_over_time"),
    Family("inserts", "T", ("inserts",), False, "values_over_time"),
    Family("otherOccurrences", "T", ("other_occurrences",), True, "versions"),
    Family("isolatedUpdates", "T", ("isolated_updates",), False, "values_over_time"),
    Family("nnDist", "S", _by_distance("nn_dist")),
    Family("nnKey", "S", _by_distance("nn_key")),
    Family("matches", "S", _by_distance("matches"), False, "neighbours"),
    Family("referenceCount", "S", REFERENCES, True, "corpus_size"),
    Family("spatialKeyness", "S", _by_distance("spatial_keyness"), False, "matches"),
)


class Feature(NamedTuple):
    family: Family
    name: str
    values: np.ndarray


def families_of(feature_set: str) -> list[Family]:
    """The families in a set such as `LS`, or `LT-header`, which leaves that family out."""
    groups, *left_out = feature_set.split("-")
    names = [family.name for family in FAMILIES]
    families = [each for each in FAMILIES if each.group in groups and each.name not in left_out]
    if not (families and set(groups) <= set("LTS") and set(left_out) <= set(names)):
        raise InputError(
            f"{feature_set!r} is no feature set. Give some of the letters L, T and S, then any "
            f"families to leave out, as in LS-header-chars. The families: {', '.join(names)}."
        )
    return families


def paper_candidates(described: Described) -> Candidates:
    """Section 3.1: runs of up to three adjacent columns, and pairs with one column between."""
    return Candidates.listed(described, list(map(_of_width, described.columns.sizes.tolist())))


@cache
def _of_width(width: int) -> list[Columns]:
    shapes = ((0,), (0, 1), (0, 1, 2), (0, 2))
    return [tuple(at + step for step in each) for each in shapes for at in range(width - each[-1])]


def table_one(examples: Examples, candidates: Candidates, neighbours: Neighbours) -> list[Feature]:
    """Every feature for every candidate: absolute and relative, and per column in schema order."""
    described = examples.described
    of_candidates = _candidate_measures(candidates)
    labels = examples.labels[described.targets]
    of_candidates |= neighbours.features(candidates, labels["header"], labels["page"].to_numpy())
    of_candidates["neighbours"] = np.full(len(candidates), len(neighbours.headers))

    def measured(name: str, per_column: bool) -> np.ndarray:
        if name not in of_candidates:
            return described.of_columns(name)
        return of_candidates[name][candidates.arity == 1] if per_column else of_candidates[name]

    features: list[Feature] = []
    for family in FAMILIES:
        for name in family.measures:
            forms = {name: measured(name, family.per_column)} if family.absolute else {}
            if whole := family.relative_to:
                whole = name.replace("spatial_keyness", whole) if whole == "matches" else whole
                total = measured(whole, family.per_column).clip(min=1)
                forms[f"{name}_share"] = measured(name, family.per_column) / total
            for form, values in forms.items():
                features += _placed(candidates, Feature(family, form, values))
    return features


def _candidate_measures(candidates: Candidates) -> dict[str, np.ndarray]:
    described, tables, positions = candidates.described, candidates.tables, candidates.positions
    is_unique_column = (candidates.distinct == candidates.rows) & (candidates.arity == 1)
    over_time = candidates.over_time()
    updates = candidates.of_members(described.of_columns("isolated_updates"), 0)
    return over_time._asdict() | {
        "rows": candidates.rows,
        "width": tables.spread(described.columns.sizes),
        "arity": candidates.arity,
        "column_distance": positions.max(axis=1) - positions[:, 0],
        "distinct": candidates.distinct,
        "unique_columns": tables.spread(tables.sum(is_unique_column)),
        "other_occurrences": (over_time.occurrences - 1).clip(min=0),
        "isolated_updates": updates.sum(axis=1),
    }


def _placed(candidates: Candidates, feature: Feature) -> Iterator[Feature]:
    family, name, values = feature
    values = np.nan_to_num(values.astype(np.float32), nan=RESERVED)
    if not family.per_column:
        yield Feature(family, name, values)
        return
    for place, padded in enumerate(candidates.of_members(values, RESERVED).T):
        yield Feature(family, f"{name}_{place + 1}", padded)
