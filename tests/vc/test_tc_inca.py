import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.linear_model import LinearRegression
from sklearn.mixture import GaussianMixture

from vc.matching import Frames, nearest
from vc.regression import Mixture, Regression
from vc.tc_inca import tc_inca

SIZE, PHONES = 6, 8


def contexts(frames, context):
    """Eq. 4, by brute force: the vectors and their centres."""
    half, found = context // 2, {}
    for k in range(half, len(frames.values) - half):
        window = slice(k - half, k + half + 1)
        if len(set(frames.utterances[window])) == 1:
            found[k] = frames.values[window].ravel()
    return np.array(list(found.values()), float), np.array(list(found))


@given(st.integers(0, 999), st.sampled_from([0, 2, 4, 10]), st.sampled_from([3, 40, 150]))
def test_matching_is_that_of_brute_force(seed, context, utterances):
    random = np.random.default_rng(seed)
    lengths = [np.append(random.integers(1, 16, utterances), 12) for _ in range(2)]
    queries, keys = (
        Frames(random.normal(size=(n.sum(), 3)).astype("f4"), np.repeat(np.arange(len(n)), n))
        for n in lengths
    )
    (x, x_centres), (y, y_centres) = contexts(queries, context), contexts(keys, context)
    found, distances = nearest(queries, keys, context), cdist(x, y, "sqeuclidean")
    assert np.array_equal(queries.centres(context), x_centres)
    assert set(found) <= set(y_centres)
    chosen = distances[np.arange(len(x)), np.searchsorted(y_centres, found)]
    np.testing.assert_allclose(chosen, distances.min(axis=1), atol=1e-4)


def speakers(seed, noise=0.1):
    """Two who say different things, the second being a known mapping of the first."""
    random = np.random.default_rng(seed)
    phones = random.normal(size=(PHONES, SIZE))
    matrix = np.eye(SIZE) + 0.12 * random.normal(size=(SIZE, SIZE))
    offset = 0.25 * random.normal(size=SIZE)

    def talk():
        labels = random.integers(PHONES, size=200).repeat(8)
        return (phones[labels] + noise * random.normal(size=(1600, SIZE))).astype("f4"), labels

    (x, x_labels), (y, y_labels) = talk(), talk()
    utterances = np.arange(1600) // 160
    source, target = Frames(x, utterances), Frames((y @ matrix + offset).astype("f4"), utterances)
    return source, target, (x @ matrix + offset, y), (x_labels, y_labels)


def align(source, target, **settings):
    starts = (Regression.linear(Mixture.fit(f.values, 2), np.eye(SIZE)) for f in (source, target))
    return tc_inca(source, target, *starts, **settings)


@pytest.mark.parametrize("ridge", [None, 10])
@pytest.mark.parametrize("seed", range(3))
def test_a_known_mapping_and_its_inverse_come_from_unpaired_data(seed, ridge):
    source, target, truths, _ = speakers(seed)
    found = align(source, target, context=4, ridge=ridge)
    for mapping, frames, truth in zip(found[3:5], (source, target), truths, strict=True):
        before, after = (np.mean((x - truth) ** 2) for x in (frames.values, mapping(frames.values)))
        assert after < 0.2 * before


def test_context_makes_noisy_matches_more_accurate():
    source, target, _, (x_labels, y_labels) = speakers(0, noise=1.0)
    inca, with_context = (align(source, target, context=n, ridge=1000) for n in (0, 4))
    accuracies = [np.mean(x_labels[a.sources] == y_labels[a.targets]) for a in (inca, with_context)]
    assert accuracies[1] > accuracies[0] + 0.1


@pytest.mark.parametrize("context", [0, 2, 8])
def test_the_recorded_cost_is_equation_5_and_never_rises(context):
    source, target, *_ = speakers(1, noise=0.6)
    found = align(source, target, context=context)
    x, centres = contexts(source, context)
    y, target_centres = contexts(target, context)
    forward, _ = contexts(source._replace(values=found.forward(source.values)), context)
    inverse, _ = contexts(target._replace(values=found.inverse(target.values)), context)
    p = np.searchsorted(target_centres, found.targets[: len(x)])
    q = np.searchsorted(centres, found.sources[len(x) :])
    cost = np.sum((forward - y[p]) ** 2) + np.sum((x[q] - inverse) ** 2)
    assert found.costs[-1] == pytest.approx(cost / (len(x) + len(y)) / (context + 1), rel=1e-4)
    assert len(found.costs) > 1
    assert found.costs == sorted(found.costs, reverse=True)


def test_an_update_that_raises_the_cost_is_discarded(monkeypatch):
    source, target, *_ = speakers(0)
    two = align(source, target, context=2, iterations=range(2))
    halves = iter([4, 4, 2, 2, 3, 3])
    monkeypatch.setattr("vc.tc_inca.context_cost", lambda *_: next(halves))
    stopped = align(source, target, context=2)
    assert len(stopped.costs) == 2
    assert np.array_equal(stopped.forward.corrections, two.forward.corrections)
    assert np.array_equal(stopped.targets, two.targets)


def test_the_mixture_and_the_regression_agree_with_scikit_learn():
    source, _, (truth, _), _ = speakers(2, noise=0.5)
    x = source.values
    reference = GaussianMixture(3, reg_covar=1e-4, max_iter=15, random_state=0).fit(x.astype(float))
    densities = logsumexp(Mixture.fit(x, 3).log_densities(x), axis=1)
    np.testing.assert_allclose(densities, reference.score_samples(x), atol=1e-3)

    random = np.random.default_rng(0)
    rows, weights = random.integers(len(x), size=3000), random.uniform(1, 9, 3000)
    wanted = np.sin(truth[rows]).astype("f4")
    fitted = Regression.linear(Mixture.fit(x, 1), np.eye(SIZE)).fit(x, rows, wanted, weights)
    line = LinearRegression().fit(x[rows], wanted, weights)
    np.testing.assert_allclose(fitted(x), line.predict(x), atol=2e-3)
