"""How likely each candidate is to be a key."""

from dataclasses import dataclass

import numpy as np

from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.inputs import Inputs, lead
from natkey_dagster.keys.learning.linear import Calibration, Linear, TrainingData, Wording, logistic
from natkey_dagster.keys.learning.network import Network
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.search import Found, is_nearly_unique

STRENGTH = 0.2


@dataclass(frozen=True)
class Choice:
    words: Linear
    network: Network
    calibration: Calibration

    @classmethod
    def cross_fit(
        cls,
        found: Found,
        tokens: Tokens,
        inputs: Inputs,
        data: TrainingData,
        settings: Hyperparameters,
    ) -> tuple["Choice", np.ndarray]:
        """The model, and each candidate's probability from members that did not see its fold."""
        wording = Wording.of(tokens.of_sets(found.candidates))
        words, by_words = Linear.cross_fit(wording, data, STRENGTH)
        used = settings.used(inputs | _with_lead(found, by_words))
        network, log_odds = Network.cross_fit(used, data, settings.epochs)
        model = cls(words, network, Calibration.fit(_among_rivals(found, log_odds), data))
        return model, model._probability(found, log_odds)

    def predict_proba(self, found: Found, tokens: Tokens, inputs: Inputs) -> np.ndarray:
        by_words = self.words.log_odds(Wording.of(tokens.of_sets(found.candidates)))
        return self._probability(found, self.network.log_odds(inputs | _with_lead(found, by_words)))

    def _probability(self, found: Found, log_odds: np.ndarray) -> np.ndarray:
        """Columns that leave many rows alike are no key, whatever else speaks for them."""
        is_possible = is_nearly_unique(found.distinct, found.candidates.rows)
        return self.calibration(_among_rivals(found, log_odds)) * is_possible


def _with_lead(found: Found, by_words: np.ndarray) -> Inputs:
    return {"words_set": by_words, "words_set_lead": lead(found.candidates.tables, by_words)}


def _among_rivals(found: Found, log_odds: np.ndarray) -> np.ndarray:
    """Each candidate's log-odds, its lead, and the weight of its table's others."""
    tables, chance = found.candidates.tables, logistic(log_odds)
    others = tables.spread(tables.sum(chance)) - chance
    return np.stack([log_odds, lead(tables, log_odds), np.log(others + 0.02)], axis=1)
