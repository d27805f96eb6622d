import numpy as np
import pytest

from synth import Synthesizer, TargetCost, UniselError, Weights
from synth.selection import builtin_targets
from synth.selection.ambiguity import ambiguities
from synth.selection.builtin_targets import Predicted
from synth.selection.lattice import build_lattice
from synth.selection.target_cost import Candidates, Targets
from synth.selection.unit_index import STEPS, SYMBOLS, UnitIndex, half_symbols
from synth.utterance import Utterance
from voices.language import read
from voices.language.context import contexts
from voices.language.english.phones import PHONES
from voices.language.utterance import with_pauses
from voices.store.packed import built_in_inventory
from voices.store.units import MEASURES

TEXT = "Seven quiet sailors, and a parrot, went north."
SENTENCE = contexts(with_pauses(next(read(TEXT))), built_in_inventory())


def scan(voice, size):
    targets, index = Targets(Utterance([], [], SENTENCE), voice, Weights()), UnitIndex.of(voice)
    return targets, Candidates(voice, index, index.windows(targets.symbols, size))


@pytest.mark.parametrize("scanned", [7, 40, 10_000])
def test_costs_equal_the_plain_formula(voice, scanned):
    targets, candidates = scan(voice, scanned)
    measures, symbols = (
        voice.model.standardise(voice.measures),
        half_symbols(voice.contexts, PHONES),
    )
    at_ends = [name.startswith(("start_mfcc", "end_mfcc")) for name in MEASURES]
    measures[:, at_ends] = voice.model.predict(voice.contexts)[0][:, at_ends]
    measures, weights = np.rint(measures * STEPS).clip(-127, 127) / STEPS, Weights()
    factors, shifts = builtin_targets._exaggeration(weights)
    precisions = builtin_targets._measure_weights(weights) / targets.variances
    unclear = ambiguities(voice)
    for t, row in enumerate(Predicted().matrix(targets, candidates)):
        units = candidates.index.units[slice(*candidates.windows[t])]
        expected = (measures[units] - targets.means[t] * factors - shifts) ** 2 @ precisions[t]
        expected += (symbols[units] != targets.symbols[t]) @ builtin_targets._symbol_weights(
            weights
        )
        expected += weights.ambiguity * unclear[units]
        np.testing.assert_allclose(row[: len(units)], expected, rtol=1e-4)


@pytest.mark.parametrize("scanned", [3, 25, 10_000])
def test_a_window_holds_the_diphone_first_and_then_other_halves(voice, scanned):
    index, symbols = UnitIndex.of(voice), half_symbols(voice.contexts, PHONES)
    wanted, partner = half_symbols(SENTENCE, PHONES), SYMBOLS.index("partner_phone")
    for t, (start, end) in enumerate(index.windows(wanted, scanned)):
        halves = (symbols[:, 0] == wanted[t, 0]) & (np.arange(len(symbols)) % 2 == t % 2)
        diphones = halves & (symbols[:, partner] == wanted[t, partner])
        units = index.units[start:end]
        assert halves[units].sum() == len(units) == min(scanned, halves.sum())
        assert diphones[units].sum() == min(scanned, diphones.sum())


@pytest.mark.parametrize("penalty", [0, 1.5])
def test_candidates_are_the_best_with_what_their_neighbours_save(voice, penalty):
    targets, candidates = scan(voice, 480)
    costs = Predicted().matrix(targets, candidates)
    columns = [
        dict(zip(candidates.index.units[start:end].tolist(), row.tolist(), strict=False))
        for row, (start, end) in zip(costs, candidates.windows, strict=True)
    ]
    lattice = build_lattice(candidates, costs, np.full(len(costs) - 1, penalty, np.float32), 5, [])
    for t, column in enumerate(columns):
        merits = dict(column)
        for step in (-1, 1):
            if 0 <= t + step < len(columns):
                joined = min(columns[t + step].values()) + penalty
                for unit in merits:
                    merits[unit] += min(columns[t + step].get(unit + step, np.inf), joined)
        kept = lattice.units[t, : lattice.sizes[t]].tolist()
        assert sorted(merits[u] for u in kept) == pytest.approx(
            sorted(merits.values())[:5], abs=1e-3
        )
        assert lattice.target_costs[t, : len(kept)].tolist() == [column[unit] for unit in kept]


def test_a_plug_in_sees_the_candidates_of_each_target_in_plain_units(voice):
    targets, candidates = scan(voice, 40)
    assert (candidates.phones == targets.phones).all()
    assert targets.phones[:4, 0].tolist() == ["PAU", "S", "S", "EH"]
    assert PHONES[targets.context("next_phone")[1, 0]].name == "EH"
    spoken = targets.phones[:, 0] != "PAU"
    seconds = np.diff(voice.unit_starts)[candidates.numbers] / voice.sample_rate
    np.testing.assert_allclose(
        2 ** candidates.measure("duration")[spoken], seconds[spoken], atol=0.005
    )
    assert 150 < 2 ** np.median(targets.measure("mean_pitch")) < 280


PLUG_IN = """
from synth import TargetCost

class Longest(TargetCost):
    def __init__(self, sign=1):
        self.sign = sign

    def fit(self, units):
        self.usual_ = units.measure("duration").mean()
        return self

    def matrix(self, targets, candidates):
        return 50 * self.sign * (self.usual_ - candidates.measure("duration"))
"""


def test_a_target_cost_plugs_in_from_a_file_with_settings(say, tts, tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    sizes = []
    for cost in ("mine.py:Longest,sign=-1", "predicted", "mine.py:Longest"):
        assert say(TEXT, "--target-cost", cost, "-o", "a.wav")[0] == 0
        sizes.append((tmp_path / "a.wav").stat().st_size)
    assert 1.3 * sizes[0] < sizes[1] < sizes[2] / 1.3


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (lambda self, t, c: t.measure("duration"), "must have the shape"),
        (lambda self, t, c: c.measure("duration") * np.nan, "must be finite"),
        (lambda self, t, c: c.measure("colour"), "target cost Broken failed: KeyError"),
    ],
)
def test_a_broken_target_cost_is_named(voice, matrix, cause):
    broken = type("Broken", (TargetCost,), {"matrix": matrix})
    with pytest.raises(UniselError, match=cause):
        Synthesizer(voice.folder, target_cost=broken()).synthesize("Hi.")
