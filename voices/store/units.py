"""Cutting a recording into half-phones, and measuring them.

A unit is half a phone. Units are numbered in the order in which they were spoken, so phone p is
units 2p and 2p + 1. A diphone is a second half and the first half after it.
"""

from typing import NamedTuple

import numpy as np

from costs.audio.samples import resample, to_float
from costs.common.arrays import Array
from costs.phones import PAUSE, Phone
from costs.pitch import HOP_SECONDS, track_pitch
from costs.spectra import centred_frames, decibels, frame_length, mfcc
from voices.language.inventory import Inventory
from voices.language.utterance import phones_of
from voices.store.recording import Recording

MEASURED_RATE = 16_000  # whatever the voice's own, so that the measures mean the same
_HOP = 80  # samples: 5 ms
CEPSTRA = 12
_PAUSE_REACH = 0.15  # seconds; a pause is measured only this near to the speech
_SHORTEST_UNIT = 0.005  # seconds, so that an empty unit's duration has a logarithm
_WHISPER_PITCH = 7.0  # log2 Hz, for a recording with no voiced frame
# Where a cut may lie, as fractions of the phone, and how strongly it is drawn to their middle.
_CUTS_IN_STOPS, _PULL_IN_STOPS = np.linspace(0.15, 0.65, 11), 4  # dB
_CUTS_IN_OTHERS, _PULL_IN_OTHERS = np.linspace(0.35, 0.65, 9), 1.5  # in cepstral distance

_AT_A_MOMENT = ("energy", "pitch", "voicing", *(f"mfcc{i + 1}" for i in range(CEPSTRA)))
#: The columns of a unit's measures. Energy is in dB, pitch is log2 Hz and is interpolated where
#: voicing is 0, and duration is log2 seconds.
MEASURES = (
    *(f"{where}_{name}" for where in ("start", "mean", "end") for name in _AT_A_MOMENT),
    "duration",
)
MEASURE = {name: i for i, name in enumerate(MEASURES)}
#: The places along the last two axes of `Voice.prosody`.
START, END = range(2)
ENERGY, PITCH, VOICING = range(3)
HALVES = 2  # units in a phone


def first_half[Numbers: (int, Array)](phones: Numbers) -> Numbers:
    """Return the unit with which each of these phones starts."""
    return HALVES * phones


def second_half[Numbers: (int, Array)](phones: Numbers) -> Numbers:
    """Return the unit with which each of these phones ends."""
    return HALVES * phones + 1


class MeasuredUnits(NamedTuple):
    ends: Array  # (units,) the sample of the recording at which each ends
    measures: Array  # (units, len(MEASURES)) float32
    f0: Array  # Hz every 10 ms; 0 where unvoiced


def measure_units(recording: Recording, sample_rate: int, inventory: Inventory) -> MeasuredUnits:
    """Cut each phone of a recording in two, and measure the halves."""
    audio = resample(to_float(recording.audio), sample_rate, MEASURED_RATE)
    f0 = track_pitch(audio, MEASURED_RATE)
    track = _track(audio, f0)
    per_sample = MEASURED_RATE / _HOP / sample_rate  # frames of the track
    phones = [inventory.phones[inventory.phone_id(name)] for name in phones_of(recording.words)]
    ends = np.array(recording.ends)
    starts = np.append(0, ends[:-1])
    cuts = _cut_points(phones, starts * per_sample, ends * per_sample, track, audio) / per_sample
    cuts = np.clip(np.rint(cuts), starts, ends)
    unit_ends = np.column_stack([cuts, ends]).astype(np.int64).ravel()

    reach = np.where(np.array(phones) == PAUSE, _PAUSE_REACH * sample_rate, np.inf)
    first_ends, second_starts = np.minimum(cuts, starts + reach), np.maximum(cuts, ends - reach)
    spans = np.column_stack([starts, first_ends, second_starts, ends]).reshape(-1, 2)  # of units

    first, last = np.minimum(np.rint(spans * per_sample).astype(int), len(track) - 1).T
    sums = np.pad(track.cumsum(axis=0, dtype=float), ((1, 0), (0, 0)))
    means = (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
    durations = np.log2(np.maximum((spans[:, 1] - spans[:, 0]) / sample_rate, _SHORTEST_UNIT))
    measures = np.column_stack([track[first], means, track[last], durations])
    return MeasuredUnits(unit_ends, measures.astype(np.float32), f0)


def _track(audio: Array, f0: Array) -> Array:
    """Return the columns of `_AT_A_MOMENT` every 5 ms."""
    frames = centred_frames(audio, frame_length(MEASURED_RATE), _HOP)
    times = np.arange(len(frames)) * _HOP / MEASURED_RATE / HOP_SECONDS  # in frames of `f0`
    f0_times, voiced = np.arange(len(f0)), f0 > 0
    pitch = np.full(len(frames), _WHISPER_PITCH)
    if voiced.any():
        pitch = np.interp(times, f0_times[voiced], np.log2(f0[voiced]))
    voicing = np.interp(times, f0_times, voiced)
    return np.column_stack(
        [decibels(frames), pitch, voicing, mfcc(frames, MEASURED_RATE, count=CEPSTRA)]
    )


def _cut_points(
    phones: list[Phone], starts: Array, ends: Array, track: Array, audio: Array
) -> Array:
    """Return, in frames, where each phone is steadiest; for a stop, where it is quietest."""
    cepstra = np.pad(track[:, -CEPSTRA:], ((2, 2), (0, 0)), mode="edge")
    change = np.linalg.norm(cepstra[4:] - cepstra[:-4], axis=1)  # across two frames each way
    change = np.convolve(change, [0.25, 0.5, 0.25])[1:-1]
    loudness = decibels(centred_frames(np.diff(audio, prepend=audio[0]), 3 * _HOP, _HOP))
    manners = np.array([phone.manner for phone in phones])

    def lowest(curve: Array, fractions: Array, pull: float) -> Array:
        frames = starts[:, None] + (ends - starts)[:, None] * fractions
        values = np.interp(frames, np.arange(len(curve)), curve)
        values += pull * np.linspace(-1, 1, len(fractions)) ** 2  # the middle wins a near tie
        return frames[np.arange(len(frames)), values.argmin(axis=1)]

    return np.select(
        [(manners == "pause"), np.isin(manners, ("stop", "affricate"))],
        [(starts + ends) / 2, lowest(loudness, _CUTS_IN_STOPS, _PULL_IN_STOPS)],
        lowest(change, _CUTS_IN_OTHERS, _PULL_IN_OTHERS),
    )
