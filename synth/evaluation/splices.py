"""The joins that the splice test scores: a vowel's first half, and then a second half.

Where no listener has labelled any, a good join has both halves of one vowel, and a bad one has
halves of two. A cost must tell them apart only by their sound, so three giveaways are taken out:

- An unbroken waveform. Every join skips a random part of a pitch period.
- `Edges.beyond`, which in a good join would be the other side's own samples. It is made up.
- The recording's name, the time, and the rest of the recording. Each edge gets a clip of its own.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.join_cost import Edges, Side
from synth.selection.edges import edges_at, examples
from voices.store.voice import Voice

_HELD_OUT_EVERY = 4  # recordings
_MOST_SEMITONES, _MOST_DECIBELS = 1, 2  # between the two sides of a splice
_MOST_EXAMPLES = 1000  # of each vowel
_SHORTEST_VOWEL = 0.06  # seconds, so that the frames on both sides of the cut fit inside it
_UNVOICED_HERTZ = 100  # stands for the pitch of an edge that has none
_PERIOD_FACTORS = np.linspace(0.9, 1.1, 41)  # how far the last period may be from the tracked one
_MATCH_SECONDS = 0.005  # of the audio at the cut, which should repeat one period away
_CLIP_SECONDS = 1  # on each side of the cut, for `Edges.audio_of`


class Joins(NamedTuple):
    """Joins from the first half of phone `left` to the second half of phone `right`."""

    left: Array  # numbers of recorded phones
    right: Array
    continuous: Array  # true for a good join


def splices(voice: Voice, allowed: Array) -> tuple[Array, Array]:
    """Pair each allowed vowel of every fourth recording with another of like pitch and energy."""
    held_out = voice.phone_recordings % _HELD_OUT_EVERY == 0
    random, pairs = np.random.default_rng(0), []
    for numbers in examples(voice, allowed & held_out & vowel_mask(voice)).values():
        numbers = numbers[:_MOST_EXAMPLES]
        cuts = voice.phone_cuts[numbers]
        left, right = edges_at(voice, cuts, "left"), edges_at(voice, cuts, "right")
        with np.errstate(divide="ignore", invalid="ignore"):  # unvoiced sides are never alike
            alike = np.abs(12 * np.log2(left.f0[:, None] / right.f0)) <= _MOST_SEMITONES
        alike &= np.abs(left.energy[:, None] - right.energy) <= _MOST_DECIBELS
        np.fill_diagonal(alike, False)
        pairs += [
            (n, random.choice(numbers[row]))
            for n, row in zip(numbers, alike, strict=True)
            if row.any()
        ]
    left_phones, right_phones = np.array(pairs, int).reshape(-1, 2).T
    return left_phones, right_phones


def vowel_mask(voice: Voice) -> Array:
    """Return whether each recorded phone is a vowel."""
    return np.isin(voice.phone_ids, voice.phones.of_class("vowel"))


def natural_and_spliced(voice: Voice) -> Joins:
    """Call natural joins continuous, and splices discontinuous."""
    lengths = np.diff(voice.phone_starts) / voice.sample_rate
    left, right = splices(voice, lengths >= _SHORTEST_VOWEL)
    return Joins(np.tile(left, 2), np.append(left, right), np.repeat([True, False], len(left)))


def disguised_edges(voice: Voice, phones: Array, side: Side, length: int) -> Edges:
    """Return the edges at the cuts of some recorded phones, with the three giveaways taken out."""
    places = _beside_the_gap(voice, phones, side)
    periods = _periods(voice, places, side)
    clip_length = max(length, _CLIP_SECONDS * voice.sample_rate)
    names = [f"stand_in_{side}_{code:016x}" for code in _codes(phones, side)]
    rows = {name: slice(row, row + 1) for row, name in enumerate(names)}

    def continued(some: slice, length: int) -> Edges:
        edges = edges_at(voice, places[some], side, length)
        return replace(edges, beyond=_repeated(edges, periods[some]))

    return replace(
        continued(slice(None), length),
        recording=np.array(names),
        time=np.full(len(phones), clip_length / voice.sample_rate),
        audio_of=lambda name: continued(rows[name], clip_length).around[0],
    )


def _beside_the_gap(voice: Voice, phones: Array, side: Side) -> Array:
    """Open a gap of up to one period around each cut. Return where this side of it lies."""
    cuts = voice.phone_cuts[phones]
    shares = np.random.default_rng(0).random(len(voice.phone_ids))[phones]
    gaps = shares * _tracked_periods(edges_at(voice, cuts, "left"))
    return cuts + np.rint(gaps / 2).astype(int) * (-1 if side == "left" else 1)


def _codes(phones: Array, side: Side) -> list[int]:
    """Return a number for each edge that says nothing of where it lies."""
    seeds = ([phone, side == "left"] for phone in phones.tolist())
    return [int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]) for seed in seeds]


def _tracked_periods(edges: Edges) -> Array:
    return edges.sample_rate / np.where(edges.f0 > 0, edges.f0, _UNVOICED_HERTZ)


def _periods(voice: Voice, places: Array, side: Side) -> Array:
    """Return the length in samples of the pitch period that touches each cut."""
    edges = edges_at(voice, places, side)
    inward, rows = _inward(edges), np.arange(len(edges))
    lags = np.rint(_tracked_periods(edges)[:, None] * _PERIOD_FACTORS).astype(int)
    near = np.arange(round(_MATCH_SECONDS * voice.sample_rate))
    differences = inward[rows[:, None, None], lags[:, :, None] + near] - inward[:, None, near]
    return lags[rows, np.square(differences).sum(axis=2).argmin(axis=1)]


def _inward(edges: Edges) -> Array:
    """Return the edges' samples in order of their distance from the cut."""
    return edges.samples[:, ::-1] if edges.side == "left" else edges.samples


def _repeated(edges: Edges, periods: Array) -> Array:
    """Return a `beyond` in which the period that touches the cut goes on and on."""
    length = edges.samples.shape[1]
    # The first sample past the cut repeats the one that lies a whole period inside.
    sources = (-1 - np.arange(length)) % np.minimum(periods, length)[:, None]
    outward = np.take_along_axis(_inward(edges), sources, axis=1)
    return outward if edges.side == "left" else outward[:, ::-1].copy()
