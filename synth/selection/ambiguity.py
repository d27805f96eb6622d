"""How easily each unit could be taken for another phone. Mumbled and mislabelled ones can."""

import warnings

import numpy as np

from costs.kernel import Array
from voices.store.units import HALVES, MEASURES
from voices.store.voice import Voice

_BORROWED_EXAMPLES = 200  # each phone's covariance leans this much on that of all phones
_RIDGE = 0.01  # keeps a measure that never varies from having no variance
_OVERCONFIDENCE = 5  # Gaussians are too sure of themselves, so their evidence is divided by this
_OVER_ITS_LENGTH = [name.startswith(("mean", "duration")) for name in MEASURES]
# Few epochs, so that it learns the phones and not each unit.
_NETWORK = {
    "hidden_layer_sizes": (128,),
    "max_iter": 8,
    "alpha": 0.03,
    "learning_rate_init": 3e-3,
    "random_state": 0,
}
_BATCHES_AN_EPOCH, _LARGEST_BATCH = 50, 256
_BLOCK = 8192  # units scored at a time


def ambiguities(voice: Voice) -> Array:
    """Return for each unit a number from 0, if it can only be its own phone, up to 1.

    It is the mean doubt of two classifiers, which make different mistakes. Gaussians hear the unit
    alone. A network also hears the other half of its diphone, where a stop's place shows.
    """
    measures, phones = voice.model.standardise(voice.measures), voice.phone_ids
    found = np.empty(len(measures), np.float32)
    for half, towards_partner in enumerate((-1, 1)):
        own = measures[half::HALVES]
        partners = np.roll(measures[:, _OVER_ITS_LENGTH], -towards_partner, axis=0)[half::HALVES]
        probabilities = [by_gaussians(own, phones), by_network(np.hstack([own, partners]), phones)]
        found[half::HALVES] = 1 - np.sqrt(probabilities).mean(axis=0)
    return found


def by_network(rows: Array, labels: Array) -> Array:
    """Train a small classifier briefly, and return how probable it finds each row's own label."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    batch = min(max(len(rows) // _BATCHES_AN_EPOCH, 1), _LARGEST_BATCH)
    network = MLPClassifier(batch_size=batch, **_NETWORK)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(rows, labels)
    columns = np.searchsorted(network.classes_, labels)
    return network.predict_proba(rows)[np.arange(len(rows)), columns]


def by_gaussians(rows: Array, labels: Array) -> Array:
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
