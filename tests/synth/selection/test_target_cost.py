import numpy as np
import pytest

from synth.selection.target_cost import TargetCost
from synth.selection.unit_index import STEPS, SYMBOLS, UnitIndex, half_symbols
from synth.selection.weights import Pruning, Weights
from voices.language import read
from voices.language.context import contexts
from voices.language.utterance import with_pauses

SENTENCE = contexts(with_pauses(next(read("Seven quiet sailors, and a parrot, went north."))))


@pytest.mark.parametrize("scanned", [7, 40, 10_000])
def test_costs_equal_the_plain_formula(voice, scanned):
    cost, index = TargetCost(voice, Weights(), Pruning(scanned=scanned)), UnitIndex.of(voice)
    targets = cost.targets(SENTENCE)
    measures, symbols = voice.model.standardise(voice.measures), half_symbols(voice.contexts)
    measures = np.rint(measures * STEPS).clip(-127, 127) / STEPS
    for t, (row, (start, end)) in enumerate(zip(cost.costs(targets), targets.windows, strict=True)):
        units = index.units[start:end]
        expected = (measures[units] - targets.means[t]) ** 2 @ targets.precisions[t]
        expected += (symbols[units] != targets.symbols[t]) @ cost.symbol_weights
        np.testing.assert_allclose(row[: end - start], expected, rtol=1e-4)


@pytest.mark.parametrize("scanned", [3, 25, 10_000])
def test_a_window_holds_the_diphone_first_and_then_other_halves(voice, scanned):
    index, symbols = UnitIndex.of(voice), half_symbols(voice.contexts)
    wanted, partner = half_symbols(SENTENCE), SYMBOLS.index("partner_phone")
    for t, (start, end) in enumerate(index.windows(wanted, scanned)):
        halves = (symbols[:, 0] == wanted[t, 0]) & (np.arange(len(symbols)) % 2 == t % 2)
        diphones = halves & (symbols[:, partner] == wanted[t, partner])
        units = index.units[start:end]
        assert halves[units].sum() == len(units) == min(scanned, halves.sum())
        assert diphones[units].sum() == min(scanned, diphones.sum())


@pytest.mark.parametrize("penalty", [0, 1.5])
def test_candidates_are_the_best_with_what_their_neighbours_save(voice, penalty):
    cost, index = TargetCost(voice, Weights(), Pruning(candidates=5)), UnitIndex.of(voice)
    targets = cost.targets(SENTENCE)
    columns = [
        dict(zip(index.units[start:end].tolist(), row.tolist(), strict=False))
        for row, (start, end) in zip(cost.costs(targets), targets.windows, strict=True)
    ]
    lattice = cost.lattice(targets, np.full(len(columns) - 1, penalty, np.float32))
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
