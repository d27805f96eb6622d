"""The search through a lattice, with a voice's join cost and the engine's own terms."""

import numpy as np

from costs.common.arrays import Array
from costs.plugins.registry import blamed_on
from synth.selection import viterbi
from synth.selection.fitted_cost import FittedCost
from synth.selection.lattice import Lattice
from synth.selection.weights import Weights
from synth.utterance import Selection
from voices.store.voice import Voice

_FAIR_SPECTRUM = 0.1  # a fair join's spectral cost, as a share of a random join's
_FAIR_PROSODY = 0.5  # what pitch and energy add to it


class Search:
    def __init__(self, voice: Voice, cost: FittedCost, weights: Weights) -> None:
        self._cost = cost
        self._phones, self._prosody = voice.phones, voice.prosody
        spectrum = weights.join_spectrum * cost.cost.search_weight
        in_phone = np.zeros(len(viterbi.TERMS), np.float32)
        in_phone[viterbi.PENALTY] = weights.join
        in_phone[viterbi.SPECTRUM] = spectrum * cost.scale
        in_phone[viterbi.NATURAL] = cost.natural
        if not cost.cost.covers_prosody:
            share = cost.cost.prosody_weight
            in_phone[viterbi.PITCH] = share * weights.join_pitch * 12  # pitch is in octaves
            in_phone[viterbi.ENERGY] = share * weights.join_energy
        at_edge = in_phone.copy()
        at_edge[viterbi.PENALTY] += weights.phone_edge_join
        # A sentence starts with a second half, so its first step crosses a phone's edge.
        self._fair_distances = np.float32(_FAIR_PROSODY)
        if cost.scale:
            self._fair_distances += _FAIR_SPECTRUM * spectrum
        self._two_steps = np.stack([at_edge, in_phone])

    def usual_join_costs(self, columns: int) -> Array:
        """Guess what a join would cost at each step, before any units are compared."""
        return self._weights(columns)[:, viterbi.PENALTY] + self._fair_distances

    def best_path(self, lattice: Lattice, phones: Array, beam: int) -> Selection:
        with blamed_on(self._cost.name):
            return viterbi.best_path(lattice, self._joins(phones), beam)

    def n_best(self, lattice: Lattice, phones: Array, count: int) -> list[Selection]:
        with blamed_on(self._cost.name):
            return viterbi.n_best(lattice, self._joins(phones), count)

    def _joins(self, phones: Array) -> viterbi.Joins:
        cost, ids = self._cost, phones.tolist()

        def spectral_costs(step: int, left: Array, right: Array) -> Array:
            return cost.matrix(left, right, (self._phones[ids[step]], self._phones[ids[step + 1]]))

        return viterbi.Joins(
            spectral_costs, self._prosody, self._weights(len(ids)), cost.embeddings
        )

    def _weights(self, columns: int) -> Array:
        return self._two_steps.take(np.arange(columns - 1), axis=0, mode="wrap")
