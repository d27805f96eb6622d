from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from synth.selection import ambiguity
from voices.language.english.phones import PHONE_IDS
from voices.store.units import second_half


def test_with_nothing_borrowed_it_is_quadratic_discriminant_analysis(monkeypatch):
    monkeypatch.setattr(ambiguity, "_BORROWED_EXAMPLES", 0)
    monkeypatch.setattr(ambiguity, "_OVERCONFIDENCE", 1)
    random = np.random.default_rng(0)
    labels = random.choice([2, 5, 9], 20_000, p=[0.2, 0.3, 0.5])
    rows = random.normal(labels[:, None] / 4, 1 + labels[:, None] / 9, (20_000, 3))
    expected = (
        QuadraticDiscriminantAnalysis(priors=np.full(3, 1 / 3))
        .fit(rows, labels)
        .predict_proba(rows)
    )
    own = expected[np.arange(len(rows)), np.searchsorted([2, 5, 9], labels)]
    np.testing.assert_allclose(ambiguity.own_class_probabilities(rows, labels), own, atol=1e-3)


def test_a_unit_with_another_phones_sound_stands_out(voice):
    vowels, hisses = (
        second_half(np.flatnonzero(voice.phone_ids == PHONE_IDS[p])) for p in ("IY", "S")
    )
    measures = voice.measures.copy()
    measures[vowels[0]] = measures[hisses].mean(axis=0)
    found = ambiguity.ambiguities(replace(voice, measures=measures))
    assert found[vowels[0]] > 0.8
    assert np.median(found[vowels]) < 0.4
