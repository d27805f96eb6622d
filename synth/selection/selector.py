"""Choosing a voice's units for an utterance: the target cost, and then the search."""

import logging
from collections.abc import Callable, Sequence

import numpy as np

from costs.join_cost import JoinCost
from costs.progress import Progress, silent
from synth.rendering import intonation
from synth.selection.fitted_cost import FittedCost
from synth.selection.search import Search, usual_join_costs
from synth.selection.target_cost import TargetCost
from synth.selection.viterbi import Selection
from synth.selection.weights import Pruning, Weights
from synth.utterance import Utterance
from voices.store.voice import Voice

log = logging.getLogger("unisel")

#: Is told the name of each step as it ends, so that the steps can be timed.
StepDone = Callable[[str], None]


def untimed(step: str) -> None:
    pass


class Selector:
    def __init__(
        self,
        voice: Voice,
        join_cost: JoinCost,
        weights: Weights,
        pruning: Pruning,
        banned: Sequence[int] = (),
        progress: Progress = silent,
    ) -> None:
        pruning = pruning.with_width(join_cost.search_width)
        self._banned = banned
        self._target_cost = TargetCost(voice, weights, pruning, banned)
        self._search = Search(voice, FittedCost(join_cost, voice, progress), weights, pruning.beam)

    def select(self, utterance: Utterance, done: StepDone = untimed) -> Selection:
        targets = self._target_cost.targets(utterance.contexts)
        if rising := intonation.rising_units(utterance.contexts):
            intonation.aim_high(targets.means[rising])
        done("target_model")
        join_weights = self._search.join_weights(len(utterance.phone_of_unit))
        lattice = self._target_cost.lattice(targets, usual_join_costs(join_weights))
        done("target_cost")
        selection = self._search.best_path(lattice, utterance.phone_of_unit, join_weights)
        if self._banned and np.isin(selection.units, self._banned).any():
            log.warning("a banned unit was used, since the voice has no other for its sound")
        return selection
