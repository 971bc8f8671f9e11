"""What an evaluation compares, and how much work it spends on that."""

from dataclasses import dataclass, field

from natkey_dagster.errors import InputError
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.methods import DEPRIVED, OUR_MODEL, check_method
from natkey_dagster.keys.evaluation.protocols import PROTOCOLS
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.hyperparameters import QUICK, Hyperparameters
from natkey_dagster.keys.precedents import HEADER_PRECISION

FEATURE_SETS = ("L", "LT", "LS", "LTS")
METHODS = (*BASELINES, *FEATURE_SETS, OUR_MODEL, *DEPRIVED)
FEWEST_PAGES = 10
"""A protocol needs labels on so many pages."""


@dataclass(frozen=True)
class Plan:
    protocols: tuple[str, ...] = ()
    """None named means all that have labels."""
    methods: tuple[str, ...] = METHODS
    folds: int = 10
    settings: Hyperparameters = field(default_factory=Hyperparameters)
    forest_trees: int = 100
    header_precision: float = HEADER_PRECISION

    def __post_init__(self) -> None:
        if unknown := set(self.protocols) - PROTOCOLS.keys():
            raise InputError(
                f"There is no protocol {unknown.pop()!r}, only {', '.join(PROTOCOLS)}."
            )
        if self.folds < 2:
            raise InputError("Cross-validation needs at least 2 folds.")
        for method in self.methods:
            check_method(method)

    @classmethod
    def of(cls, protocols: list[str], methods: list[str], folds: int | None, quick: bool) -> "Plan":
        """A quick plan has fewer folds and smaller models, and so lower scores."""
        named = tuple(dict.fromkeys(protocols)), tuple(dict.fromkeys(methods)) or METHODS
        return cls(*named, folds or 2, QUICK, 10) if quick else cls(*named, folds or 10)

    def protocols_for(self, examples: Examples) -> list[str]:
        pages = examples.labels.group_by("source").agg("page")
        enough = {source for source, each in pages.iter_rows() if len(set(each)) >= FEWEST_PAGES}
        possible = [name for name, protocol in PROTOCOLS.items() if protocol.source in enough]
        if lacking := set(self.protocols) - set(possible):
            raise InputError(
                f"The protocol {lacking.pop()} needs labels on {FEWEST_PAGES} pages or more."
            )
        return list(self.protocols or possible)
