"""The feature set of Table 1, laid out as the paper's forest takes it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.learning.header_distances import DISTANCES
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.measures.references import REFERENCES
from natkey_dagster.keys.measures.texts import DATA_TYPES, SPECIAL_CHARACTERS
from natkey_dagster.keys.ragged import ABSENT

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


def table_one(described: Described, neighbours: Neighbours) -> list[Feature]:
    """Every feature for every candidate: absolute and relative, and per column in schema order."""
    spatial = neighbours.features(described, described.histories)
    spatial["neighbours"] = np.full(len(described.arity), len(neighbours.headers))

    def measured(name: str) -> np.ndarray:
        return spatial[name] if name in spatial else described.of_candidates(name)

    features: list[Feature] = []
    for family in FAMILIES:
        for name in family.measures:
            forms = {name: measured(name)} if family.absolute else {}
            if whole := family.relative_to:
                whole = name.replace("spatial_keyness", whole) if whole == "matches" else whole
                forms[f"{name}_share"] = measured(name) / measured(whole).clip(min=1)
            for form, values in forms.items():
                features += _placed(described, Feature(family, form, values))
    return features


def _placed(described: Described, feature: Feature) -> Iterator[Feature]:
    family, name, values = feature
    values = np.nan_to_num(values.astype(np.float32), nan=RESERVED)
    if not family.per_column:
        yield Feature(family, name, values)
        return
    of_columns = values[described.singles]
    for place in range(described.members.shape[1]):
        members = described.members[:, place]
        padded = np.where(members == ABSENT, np.float32(RESERVED), of_columns[members])
        yield Feature(family, f"{name}_{place + 1}", padded)
