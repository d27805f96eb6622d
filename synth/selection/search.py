"""The search through a lattice, with a voice's join cost and the engine's own terms."""

import numpy as np

from costs.kernel import Array
from costs.phones import PHONES
from costs.registry import blamed_on
from synth.selection import viterbi
from synth.selection.fitted_cost import FittedCost
from synth.selection.target_cost import Lattice
from synth.selection.weights import Weights
from voices.store.voice import Voice

_USUAL_DISTANCES = 0.7  # about what spectrum, pitch and energy add to the penalty of a fair join


def usual_join_costs(join_weights: Array) -> Array:
    """Guess what a join would cost at each step, before any units are compared."""
    return join_weights[:, viterbi.PENALTY] + _USUAL_DISTANCES


class Search:
    def __init__(self, voice: Voice, cost: FittedCost, weights: Weights, beam: int) -> None:
        self._cost = cost
        self._weights, self._beam = weights, beam
        self._prosody = voice.prosody

        self._usual = np.zeros(5, np.float32)
        self._usual[viterbi.PENALTY] = weights.join
        self._usual[viterbi.SPECTRUM] = weights.join_spectrum * cost.scale
        self._usual[viterbi.NATURAL] = cost.natural
        if not cost.cost.covers_prosody:
            self._usual[viterbi.PITCH] = weights.join_pitch * 12  # pitch is in octaves
            self._usual[viterbi.ENERGY] = weights.join_energy

    def join_weights(self, columns: int) -> Array:
        """Weigh each step between half-phones, the first of which is a second half."""
        rows = np.tile(self._usual, (columns - 1, 1))
        rows[::2, viterbi.PENALTY] += self._weights.phone_edge_join
        return rows

    def best_path(self, lattice: Lattice, phones: Array, join_weights: Array) -> viterbi.Selection:
        names = [PHONES[phone].name for phone in phones.tolist()]

        def spectral_costs(step: int, left: Array, right: Array) -> Array:
            return self._cost.matrix(left, right, (names[step], names[step + 1]))

        with blamed_on(self._cost.name):
            return viterbi.best_path(
                lattice, spectral_costs, self._prosody, join_weights, self._beam
            )
