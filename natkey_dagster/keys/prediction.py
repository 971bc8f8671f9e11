"""What the key model answers."""

from typing import Literal, NamedTuple

from natkey_dagster.tables.orientation import Orientation

Kind = Literal["global", "local"]


class Key(NamedTuple):
    columns: tuple[int, ...]
    probability: float
    kind: Kind


class Prediction(NamedTuple):
    """A table's natural keys. None means that it has none, or none that is likely enough."""

    key: Key | None = None
    """The best key of either kind. Its probability is that of being a key at all."""
    global_key: Key | None = None
    local_key: Key | None = None
    uncertainty: float = 0.0
    """From 0 to 1: the chance that `key`, be it a key or None, is the wrong answer."""
    orientation: Orientation = "upright"
    """Whether the table's entities are its rows or its columns, or it is a matrix. The keys are
    sets of columns in any case."""
    key_row: int | None = None
    """Of a transposed table, the row that names its entities: an index of `rows`, or negative for
    the header, whose last row is -1."""
