"""How easily each unit could be taken for another phone. Mumbled and mislabelled ones can."""

import numpy as np

from costs.common.arrays import Array
from voices.store.units import HALVES
from voices.store.voice import Voice

_BORROWED_EXAMPLES = 200  # each phone's covariance leans this much on that of all phones
_RIDGE = 0.01  # keeps a measure that never varies from having no variance
_OVERCONFIDENCE = 5  # Gaussians are too sure of themselves, so their evidence is divided by this
_BLOCK = 8192  # units scored at a time


def ambiguities(voice: Voice) -> Array:
    """Return for each unit a number from 0, if it can only be its own phone, up to 1."""
    found = np.empty(len(voice.measures), np.float32)
    for half in range(HALVES):
        measures = voice.model.standardise(voice.measures[half::HALVES])
        found[half::HALVES] = 1 - np.sqrt(own_class_probabilities(measures, voice.phone_ids))
    return found


def own_class_probabilities(rows: Array, labels: Array) -> Array:
    """Fit one Gaussian to each label's rows, and return how probable each row's own label is.

    All labels count as equally common, so that a rare phone's units are not all doubted.
    """
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = np.array([rows[classes == k].mean(axis=0) for k in range(len(counts))])
    errors = rows - means[classes]
    scatters = np.array([(own := errors[classes == k]).T @ own for k in range(len(counts))], float)
    pooled = scatters.sum(axis=0) / len(rows) + _RIDGE * np.eye(rows.shape[1])
    examples = (counts + _BORROWED_EXAMPLES)[:, None, None]
    covariances = (scatters + _BORROWED_EXAMPLES * pooled) / examples
    whiteners = np.linalg.cholesky(np.linalg.inv(covariances)).astype(np.float32)
    constants = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)

    probabilities = np.empty(len(rows))
    for first in range(0, len(rows), _BLOCK):
        block = slice(first, first + _BLOCK)
        whitened = ((rows[block] - mean) @ w for mean, w in zip(means, whiteners, strict=True))
        distances = np.column_stack([np.einsum("ij,ij->i", z, z) for z in whitened])
        logs = (constants - distances / 2) / _OVERCONFIDENCE
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        probabilities[block] = odds[np.arange(len(odds)), classes[block]] / odds.sum(axis=1)
    return probabilities
