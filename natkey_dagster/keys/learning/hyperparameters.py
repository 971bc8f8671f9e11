"""The settings of a key model."""

from dataclasses import dataclass

from natkey_dagster.keys.learning.inputs import Inputs

PARTS = ("priors", "words", "history", "trees", "network", "moves", "exports")
"""What an ablation can leave out. The first three are in the names of their inputs."""


@dataclass(frozen=True)
class Hyperparameters:
    members: int = 4
    """The model averages this many, and each is scored on the tables that it left out."""
    trees: int = 40
    """Per member. Training and prediction take time in proportion."""
    epochs: int = 10
    without: tuple[str, ...] = ()
    """Some of PARTS."""
    kinds_from_authors: bool = False
    """Learn global and local as the paper's authors used them, not by their definition."""

    def used(self, inputs: Inputs) -> Inputs:
        dropped = [f"{part}_" for part in self.without]
        return {name: each for name, each in inputs.items() if not any(x in name for x in dropped)}


QUICK = Hyperparameters(members=2, trees=10, epochs=3)
