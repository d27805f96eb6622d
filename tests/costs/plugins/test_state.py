import importlib
import subprocess
import sys
from functools import cached_property, partial

import numpy as np
import pytest

from costs.builtin.spectral import Euclidean
from costs.plugins.fingerprint import fingerprint
from costs.plugins.state import learn, restore, settings


class Learner(Euclidean):
    def __init__(self, window=np.hanning, size=3):
        self.window, self.width = window, size

    def fit(self, natural):
        self.pairs_ = {("AA", np.str_("T")): np.arange(3), np.int64(4): {"inner": 0.5}}
        self.total_ = self.doubled + len(self.taper)
        return self

    @property
    def doubled(self):
        return 2 * self.pairs_[4]["inner"]

    @cached_property
    def taper(self):
        return self.window(self.width)


def test_properties_and_dicts_of_any_plain_keys_survive_storing():
    restored = restore(Learner(), learn(Learner(), {}))
    assert restored.pairs_["AA", "T"].tolist() == [0, 1, 2]
    assert (restored.doubled, restored.total_) == (1, 4)


def test_settings_are_the_constructors_arguments_however_they_are_kept():
    cost = Learner(size=5)
    assert settings(cost) == {"window": np.hanning, "size": 5}
    cost.window = np.hamming
    assert settings(cost) == {"window": np.hamming, "size": 5}
    with pytest.raises(TypeError):
        Euclidean(5)


def power(exponent):
    return lambda size: np.arange(size) ** exponent


def test_each_setting_has_a_fingerprint_of_its_own():
    def fingerprints():
        windows = [np.hanning, np.hamming, np.ones, np.abs, power(1), power(2)]
        windows += [lambda n: n + 1, lambda n: n + 2, partial(np.kaiser, beta=2)]
        windows += [np.arange(5000), np.arange(5000) % 4999, Learner(), Learner(size=4)]
        return [fingerprint(cost) for cost in (*map(Learner, windows), Learner(size=4))]

    first = fingerprints()
    assert None not in first
    assert len(set(first)) == len(first)
    assert fingerprints() == first


def test_a_function_as_a_setting_has_the_same_fingerprint_in_another_process(tmp_path, monkeypatch):
    (tmp_path / "shaped.py").write_text(
        "from costs.builtin.spectral import Euclidean\n"
        "class Shaped(Euclidean):\n"
        "    def __init__(self, shape=lambda x: x ** 2): self.shape = shape\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    program = (
        f"import sys; sys.path.append({str(tmp_path)!r}); import shaped;"
        " from costs.plugins.fingerprint import fingerprint; print(fingerprint(shaped.Shaped()))"
    )
    other = subprocess.check_output([sys.executable, "-c", program], text=True).strip()
    assert len(other) == 64
    assert fingerprint(importlib.import_module("shaped").Shaped()) == other


def test_what_cannot_be_described_is_not_cached():
    assert fingerprint(Learner(window=(n for n in range(3)))) is None


def test_an_annotation_may_name_what_only_a_type_checker_imports():
    class Annotated(Euclidean):
        def __init__(self, size: NotImportedHere = 3):  # noqa: F821
            pass

    assert settings(Annotated(size=4)) == {"size": 4}
