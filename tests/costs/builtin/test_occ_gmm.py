import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from costs.builtin import mixture
from costs.builtin.occ_gmm import OccGmm, OccGmmHard, OccGmmTotal
from costs.checks import edges_of_clips, made_up_joins
from costs.join_cost import pairwise_costs
from costs.plugins.state import learn, restore
from voices.language.english.phones import PHONES

PHONE = {phone.name: phone for phone in PHONES}
AA = (PHONE["AA"], PHONE["AA"])


def joins(count, seed):
    return made_up_joins(np.random.default_rng(seed), count, 16_000)


@pytest.fixture(scope="module")
def natural():
    counts = {"AA": 600, "IY": 20, "S": 120, "Z": 5}
    return {PHONE[name]: joins(count, seed) for seed, (name, count) in enumerate(counts.items())}


@pytest.fixture(scope="module")
def learned(natural):
    return learn(OccGmm(most_components=4), natural)


@pytest.mark.parametrize(("components", "size"), [(1, 5), (6, 5), (14, 7)])
def test_the_kernel_scores_as_scikit_learn_does(components, size):
    random = np.random.default_rng(0)
    scales = random.uniform(0.1, 10, size)
    data = random.gamma(2, size=(900, size)) @ random.random((size, size))
    model = GaussianMixture(components, random_state=0).fit(data)
    points = np.vstack([data[:50], 4 * data[:50]])
    found = mixture.surprise((points * scales).T.astype(np.float32), mixture.pack(model, scales))
    expected = np.log(scales).sum() - model.score_samples(points)
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)


def test_the_most_complex_consistent_model_is_chosen():
    features = np.random.default_rng(0).gamma(2, size=(300, 5))
    chosen = len(mixture.fit_mixture(features, 0.15, 9))
    scaled = features / (features.std(axis=0) + 1e-6)
    limit = 2 * (0.15 * 0.85 / 300) ** 0.5
    errors = [abs(mixture.held_out_rejection(scaled, k, 0.15) - 0.15) for k in range(chosen, 10)]
    assert chosen < 9
    assert errors[0] <= limit < min(errors[1:])


def test_the_threshold_rejects_15_percent_of_natural_joins(natural, learned):
    cost = restore(OccGmmHard(), learned)

    def rejected(left, right):
        score = lambda one, other: cost.discontinuity(one, other, AA)  # noqa: E731
        return pairwise_costs(score, cost.embed(left), cost.embed(right)).mean()

    assert rejected(*natural["AA"]) == pytest.approx(0.15, abs=0.005)
    assert rejected(*joins(600, 9)) == pytest.approx(0.15, abs=0.06)
    assert rejected(joins(100, 7)[0], joins(100, 8)[1]) > 0.95


@pytest.mark.parametrize("kind", [OccGmm, OccGmmHard])
def test_identical_frames_are_outliers_to_the_paper_but_free_in_the_search(learned, kind):
    cost, (left, _) = restore(kind(), learned), joins(20, 5)
    same = edges_of_clips(np.roll(left.around, 320, axis=1), 16_000, "right", left.f0)
    rows = cost.embed(left), cost.embed(same)
    assert (cost.discontinuity(*rows, AA).diagonal() > 0).all()
    np.testing.assert_allclose(cost.matrix(*rows, AA).diagonal(), 0, atol=0.01)


def test_rare_phones_fall_back_on_their_class_and_then_on_all(learned):
    cost = restore(OccGmm(), learned)
    rows = [cost.embed(edges) for edges in joins(10, 4)]

    def same(one, other):
        return np.array_equal(*(cost.matrix(*rows, (PHONE[name],) * 2) for name in (one, other)))

    assert same("IY", "UW") and same("Z", "F") and same("M", "T")
    assert not (same("IY", "AA") or same("IY", "Z") or same("Z", "M") or same("IY", "M"))


def test_the_total_cost_hears_pitch_and_energy(natural):
    cost, (left, right) = OccGmmTotal(most_components=2).fit(natural), joins(30, 5)

    def cost_of(samples, f0):
        changed = edges_of_clips(samples, 16_000, "right", f0)
        return np.median(cost.matrix(cost.embed(left), cost.embed(changed), AA).diagonal())

    usual = cost_of(right.around, right.f0)
    assert cost_of(right.around, right.f0 * 1.2) > usual + 1
    assert cost_of(right.around / 4, right.f0) > usual + 1
