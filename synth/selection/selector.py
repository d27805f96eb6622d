"""The second stage: predict each half-phone's target, build the lattice, and search it."""

from collections.abc import Sequence

import numpy as np

from costs.common.errors import log
from costs.common.progress import Progress, silent
from costs.join_cost import JoinCost, as_cost_matrix, check_factors
from costs.plugins import state
from costs.plugins.registry import blamed_on
from synth.selection.fitted_cost import FittedCost, cached_for
from synth.selection.joins import JoinScorer
from synth.selection.lattice import Lattice, build_lattice
from synth.selection.n_best import n_best
from synth.selection.target_cost import Candidates, TargetCost, Targets, Units
from synth.selection.unit_index import UnitIndex
from synth.selection.viterbi import best_path
from synth.selection.weights import Pruning, Weights
from synth.utterance import Selection, StepDone, Utterance, untimed
from voices.store.voice import Voice


class Selector:
    """Chooses one voice's units. A *rank* is a unit's place in the `UnitIndex`."""

    def __init__(
        self,
        voice: Voice,
        target_cost: TargetCost,
        join_cost: JoinCost,
        weights: Weights,
        pruning: Pruning,
        banned: Sequence[int] = (),
        progress: Progress = silent,
    ) -> None:
        self._voice, self._weights = voice, weights
        self._join_cost_name = type(join_cost).__qualname__
        with blamed_on(self._join_cost_name):
            check_factors(join_cost)
        self._pruning = pruning.with_width(join_cost.search_width)
        self._index = UnitIndex.of(voice)
        self._banned = banned
        self._banned_ranks: list[int] = []
        if banned:
            self._banned_ranks = np.flatnonzero(np.isin(self._index.units, banned)).tolist()
        self._target_cost = _fitted(target_cost, voice)
        self._scorer = JoinScorer(voice, FittedCost(join_cost, voice, progress), weights)

    def select(self, utterance: Utterance, done: StepDone = untimed) -> Selection:
        """Return the cheapest path that the beam finds."""
        lattice = self.lattice(utterance, done)
        with blamed_on(self._join_cost_name):
            joins = self._scorer.joins(utterance.phone_of_unit)
            selection = best_path(lattice, joins, self._pruning.beam)
        if self._banned and np.isin(selection.units, self._banned).any():
            log.warning("a banned unit was used, since the voice has no other for its sound")
        return selection

    def n_best(self, utterance: Utterance, count: int) -> list[Selection]:
        """Return the `count` cheapest paths through the lattice, with no beam."""
        lattice = self.lattice(utterance)
        with blamed_on(self._join_cost_name):
            return n_best(lattice, self._scorer.joins(utterance.phone_of_unit), count)

    def lattice(self, utterance: Utterance, done: StepDone = untimed) -> Lattice:
        """Return the best candidates for each half-phone, and note its targets in the utterance."""
        targets = Targets(utterance, self._voice, self._weights)
        utterance.targets, utterance.tune = targets.means, targets.measure("mean_pitch")[:, 0]
        done("target_model")
        windows = self._index.windows(targets.symbols, self._pruning.scanned)
        candidates = Candidates(self._voice, self._index, windows)
        with blamed_on(type(self._target_cost).__qualname__, "target cost"):
            costs = as_cost_matrix(self._target_cost.matrix(targets, candidates), candidates.shape)
            with np.errstate(over="ignore"):
                costs = np.ascontiguousarray(costs, np.float32)
                if not np.isfinite(costs.sum()):
                    raise ValueError("matrix must be finite, and its sum within float32's range")
        usual_joins, most = self._scorer.usual_costs(len(costs)), self._pruning.candidates
        lattice = build_lattice(candidates, costs, usual_joins, most, self._banned_ranks)
        done("target_cost")
        return lattice


def _fitted(cost: TargetCost, voice: Voice) -> TargetCost:
    if type(cost).fit is TargetCost.fit:  # it learns nothing, and so needs no place in the cache
        return cost
    learned = cached_for(voice, cost, "target cost", lambda: state.learn(cost, Units(voice)))
    return state.restore(cost, learned)
