"""How likely each column is to be in a key. That tells the search where to look."""

from dataclasses import dataclass

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.inputs import Inputs, as_matrix, column_inputs
from natkey_dagster.keys.learning.linear import Linear, TrainingData, Wording
from natkey_dagster.keys.learning.network import Network
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.learning.trees import Trees

STRENGTH = 0.1


@dataclass(frozen=True)
class Promise:
    words_key: Linear
    """Is a column with such words a key?"""
    words_part: Linear
    """Is it part of a key of several columns?"""
    trees: Trees
    network: Network
    share_of_trees: float

    @classmethod
    def cross_fit(
        cls,
        described: Described,
        tokens: Tokens,
        known: Inputs,
        keys: TrainingData,
        is_part: np.ndarray,
        settings: Hyperparameters,
    ) -> tuple["Promise", Inputs, np.ndarray]:
        """The model, and what `predict` gives for each column without having seen its fold."""
        wording = _wording(tokens)
        words_key, of_key = Linear.cross_fit(wording, keys, STRENGTH)
        words_part, of_part = Linear.cross_fit(wording, keys._replace(is_true=is_part), STRENGTH)
        inputs = column_inputs(described, known | {"words_key": of_key, "words_part": of_part})
        used, data = settings.used(inputs), keys._replace(is_true=keys.is_true | is_part)
        network, by_network = Network.cross_fit(used, data, settings.epochs)
        trees, by_trees = Trees.cross_fit(as_matrix(used, list(used)), data, settings.trees)
        share = (
            0.0 if "trees" in settings.without else 1.0 if "network" in settings.without else 0.5
        )
        model = cls(words_key, words_part, trees, network, share)
        return model, inputs, model._blend(by_trees, by_network)

    def predict(
        self, described: Described, tokens: Tokens, known: Inputs
    ) -> tuple[Inputs, np.ndarray]:
        """Each column's inputs and log-odds. `known` has its own inputs and the priors' scores."""
        wording = _wording(tokens)
        words = {
            "words_key": self.words_key.log_odds(wording),
            "words_part": self.words_part.log_odds(wording),
        }
        inputs = column_inputs(described, known | words)
        by_trees = self.trees.log_odds(as_matrix(inputs, self.network.scale.names))
        return inputs, self._blend(by_trees, self.network.log_odds(inputs))

    def _blend(self, by_trees: np.ndarray, by_network: np.ndarray) -> np.ndarray:
        return self.share_of_trees * by_trees + (1 - self.share_of_trees) * by_network


def _wording(tokens: Tokens) -> Wording:
    return Wording.of(tokens.header, tokens.values, tokens.setting, tokens.topic, tokens.variety)
