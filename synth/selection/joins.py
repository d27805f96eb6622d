"""What a join costs the search: a plug-in's spectral cost, and the engine's own terms.

Going from unit u to u + 1 is free, since they were recorded so. Any other join costs

    PENALTY + SPECTRUM * max(spectral cost - NATURAL, 0)
            + PITCH * |step in pitch| * voicing before * voicing after
            + ENERGY * |step in energy|
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from synth.selection.fitted_cost import Embeddings, FittedCost
from synth.selection.rows import WIDTH
from synth.selection.weights import Weights
from voices.store import units as measures
from voices.store.voice import Voice

_TERMS = PENALTY, SPECTRUM, NATURAL, PITCH, ENERGY = range(5)
_USUAL_SPECTRUM = 0.1  # a chosen join's spectral cost, as a share of a random join's
_USUAL_PROSODY = 0.5  # what pitch and energy add to it


class Terms(NamedTuple):
    prosody: Array  # as `Voice.prosody`
    weights: Array  # (steps, 5): the formula's capitals, for each step from a column to the next


class Joins(NamedTuple):
    """What joins cost in one sentence."""

    spectral: Callable[[int, Array, Array], Array]  # (step, left units, right units) to a matrix
    terms: Terms
    embeddings: Embeddings | None = None  # if `spectral` is no more than their distance


class JoinScorer:
    """What joins cost in one voice."""

    def __init__(self, voice: Voice, fitted: FittedCost, weights: Weights) -> None:
        self._voice, self._fitted = voice, fitted
        spectrum = weights.join_spectrum * fitted.cost.search_weight
        in_phone = np.zeros(len(_TERMS), np.float32)
        in_phone[PENALTY] = weights.join
        in_phone[SPECTRUM] = spectrum * fitted.scale
        in_phone[NATURAL] = fitted.natural
        if not fitted.cost.covers_prosody:
            share = fitted.cost.prosody_weight
            in_phone[PITCH] = share * weights.join_pitch * 12  # pitch is in octaves
            in_phone[ENERGY] = share * weights.join_energy
        at_edge = in_phone.copy()
        at_edge[PENALTY] += weights.phone_edge_join
        # A sentence starts with a phone's second half, so its first step crosses an edge.
        self._two_steps = np.stack([at_edge, in_phone])
        self._usual_extra = np.float32(_USUAL_PROSODY)
        if fitted.scale:
            self._usual_extra += _USUAL_SPECTRUM * spectrum

    def usual_costs(self, columns: int) -> Array:
        """Guess what a join would cost at each step, before any units are compared."""
        return self._weights(columns)[:, PENALTY] + self._usual_extra

    def joins(self, phone_ids: Array) -> Joins:
        """Describe the joins of a sentence, given the phone of each of its columns."""
        fitted, phones, ids = self._fitted, self._voice.phones, phone_ids.tolist()

        def spectral(step: int, left: Array, right: Array) -> Array:
            return fitted.matrix(left, right, (phones[ids[step]], phones[ids[step + 1]]))

        terms = Terms(self._voice.prosody, self._weights(len(ids)))
        return Joins(spectral, terms, fitted.embeddings)

    def _weights(self, columns: int) -> Array:
        return self._two_steps.take(np.arange(columns - 1), axis=0, mode="wrap")


@bare_kernel
def add_terms(matrix: Array, left: Array, right: Array, terms: Terms, step: int) -> None:
    """Turn the spectral costs from units `left` to units `right` into whole costs, in place.

    The matrix's rows are padded to whole lanes, and each lane takes one of the right-hand units.
    """
    prosody, weights = terms
    penalty, spectrum = weights[step, PENALTY], weights[step, SPECTRUM]
    for j in range(0, len(right), WIDTH):
        is_real = lanes.numbered(WIDTH) < len(right) - j
        units = lanes.gather(right, lanes.minimum(lanes.numbered(WIDTH) + j, len(right) - 1))
        energies = lanes.gather(prosody, (units, measures.START, measures.ENERGY))
        pitches = lanes.gather(prosody, (units, measures.START, measures.PITCH))
        voicings = lanes.gather(prosody, (units, measures.START, measures.VOICING))
        check = lanes.full(WIDTH, 0)  # stays finite only if every spectral cost is
        for i, unit in enumerate(left):
            spectral = lanes.where(is_real, lanes.load(matrix, (i, j), WIDTH), 0)
            check += spectrum * spectral
            join = penalty + spectrum * lanes.maximum(spectral - weights[step, NATURAL], 0)
            energy_step = abs(prosody[unit, measures.END, measures.ENERGY] - energies)
            pitch_step = abs(prosody[unit, measures.END, measures.PITCH] - pitches)
            both_voiced = prosody[unit, measures.END, measures.VOICING] * voicings
            join += weights[step, ENERGY] * energy_step
            join += weights[step, PITCH] * both_voiced * pitch_step
            lanes.store(matrix, (i, j), lanes.where(units == np.int32(unit + 1), 0, join))
        if not abs(lanes.total(check)) < np.inf:
            raise ValueError("matrix must be finite")
