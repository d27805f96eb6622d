"""How doubtful each unit is as an example of its phone.

A classifier learns the speaker's phones from the voice itself. A unit that it takes for some
other phone was mislabelled, or was mumbled and would be misheard in a new word.
"""

import warnings

import numpy as np

from costs.kernel import Array
from voices.network import batch_size
from voices.units import MEASURES

_CUES = [i for i, name in enumerate(MEASURES) if "pitch" not in name]
_SURE_ENOUGH = 0.01  # added to probabilities, so that doubt stops at 4.6


def estimate_doubts(phones: Array, measures: Array) -> Array:
    """Return -log P(phone | sound) for each half of n phones, from (2n, ...) standard measures."""
    cues = measures[:, _CUES]
    halves = np.column_stack([_doubts(cues[half::2], phones) for half in (0, 1)])
    whole = _doubts(cues.reshape(len(phones), -1), phones)
    return ((halves + whole[:, None]) / 2).ravel().astype(np.float32)


def _doubts(cues: Array, phones: Array) -> Array:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    # Small and briefly trained, so that it cannot learn the wrong labels by heart.
    settings = {"max_iter": 8, "learning_rate_init": 3e-3, "alpha": 0.03, "random_state": 0}
    classifier = MLPClassifier((192,), batch_size=batch_size(len(phones)), **settings)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        probabilities = classifier.fit(cues, phones).predict_proba(cues)
    own = probabilities[np.arange(len(phones)), np.searchsorted(classifier.classes_, phones)]
    return -np.log(own + _SURE_ENOUGH)
