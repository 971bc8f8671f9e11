"""Whether a key is global or local: a logistic regression on its columns' words and measures."""

from dataclasses import dataclass

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.learning.inputs import Inputs
from natkey_dagster.keys.learning.linear import Linear, TrainingData, Wording, logistic
from natkey_dagster.keys.learning.network import Scale
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.ragged import ABSENT

STRENGTH = 0.15
MEASURE_WEIGHT = 0.2
WORDED_COLUMNS = 3


@dataclass(frozen=True)
class Kinds:
    scale: Scale
    linear: Linear

    @classmethod
    def cross_fit(
        cls, candidates: Candidates, tokens: Tokens, own: Inputs, data: TrainingData
    ) -> tuple["Kinds", np.ndarray]:
        """Learns from the candidates that have a weight. Also gives each candidate's probability
        of being global from a member that did not see its fold."""
        scale = Scale.fit(own)
        wording = _wording(candidates, tokens, own, scale)
        linear, held_out = Linear.cross_fit(wording, data, STRENGTH)
        return cls(scale, linear), logistic(held_out)

    def predict_proba(self, candidates: Candidates, tokens: Tokens, own: Inputs) -> np.ndarray:
        """That each candidate is global, if it is a key."""
        return logistic(self.linear.log_odds(_wording(candidates, tokens, own, self.scale)))


def _wording(candidates: Candidates, tokens: Tokens, own: Inputs, scale: Scale) -> Wording:
    """One name makes a key global, so the column that is most like a name counts most."""
    members, is_member = candidates.members, (candidates.members != ABSENT)[:, :, None]
    likeness = candidates.of_members(own["namelike"] + 0.3 * own["uniqueness"], -1)
    chief = members[np.arange(len(members)), likeness.argmax(axis=1)]
    worded = np.hstack([tokens.header, tokens.values])[members[:, :WORDED_COLUMNS]]
    words = (worded * is_member[:, :WORDED_COLUMNS]).reshape(len(members), -1)
    measures = scale(own)
    mean = (measures[members] * is_member).sum(axis=1) / candidates.arity[:, None]
    numbers = np.column_stack([measures[chief], mean, candidates.arity > 1])
    all_tokens = np.hstack([words, tokens.topic[chief], tokens.setting[chief]])
    return Wording(all_tokens, MEASURE_WEIGHT * numbers)
