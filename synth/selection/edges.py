"""A voice's audio beside its cuts, as a `JoinCost` sees it."""

from collections.abc import Iterator, Mapping

import numpy as np

from costs.audio.samples import FULL_SCALE, to_float
from costs.common.arrays import Array
from costs.common.progress import Progress, silent
from costs.join_cost import Edges, JoinCost, Side, touching_frames
from costs.kernel import kernel
from costs.phones import Phone
from costs.pitch import HOP_SECONDS
from costs.spectra import decibels, frame_length
from voices.store.voice import Voice

_MOST_PAIRS = 2000  # of each phone
_MOST_SAMPLES = 10_000_000  # on one side of a phone's pairs, for a cost that asks for long edges
SIDES: tuple[Side, Side] = ("left", "right")


def edges_at(voice: Voice, places: Array, side: Side, length: int | None = None) -> Edges:
    """Return the edges at some sample numbers of the voice, with `length` samples each way."""
    rate = voice.sample_rate
    length = length or round(JoinCost.edge_seconds * rate)
    # Where one recording ends and the next starts, a left edge is in the first of them.
    recordings = np.searchsorted(voice.recording_starts[1:-1], places, side)
    first, last = voice.recording_starts[recordings], voice.recording_starts[recordings + 1]
    before = _stretches(voice.audio, places - length, length, first, last)
    after = _stretches(voice.audio, places, length, first, last)
    samples, beyond = (before, after) if side == "left" else (after, before)

    inward = -1 if side == "left" else 1
    frame_times = (places + inward * frame_length(rate) / 2) / rate
    return Edges(
        samples,
        beyond,
        rate,
        side,
        f0=voice.f0.take(np.rint(frame_times / HOP_SECONDS).astype(int), mode="clip"),
        energy=decibels(touching_frames(samples, rate, side)),
        recording=np.array([voice.names[number] for number in recordings.tolist()], str),
        time=(places - first) / rate,
        audio_of=lambda name: to_float(voice.audio[slice(*voice.spans[name])]),
    )


@kernel
def _stretches(audio: Array, starts: Array, length: int, first: Array, last: Array) -> Array:
    # Row i is silent outside its own recording, `first[i]:last[i]`.
    rows = np.zeros((len(starts), length), np.float32)
    for i in range(len(starts)):
        start, end = max(starts[i], first[i]), min(starts[i] + length, last[i])
        source, row = audio[start : max(end, start)], rows[i, start - starts[i] :]
        for k in range(len(source)):
            row[k] = source[k] * np.float32(1 / FULL_SCALE)
    return rows


def examples(voice: Voice, among: Array | None = None) -> dict[Phone, Array]:
    """Return the numbers of each phone's examples in a seeded order; `among` masks them."""
    random, phones = np.random.default_rng(0), voice.phone_ids
    allowed = np.ones(len(phones), bool) if among is None else among
    found = {phone: np.flatnonzero(allowed & (phones == i)) for i, phone in enumerate(voice.phones)}
    return {name: random.permutation(numbers) for name, numbers in found.items() if len(numbers)}


class NaturalFrames(Mapping[Phone, tuple[Edges, Edges]]):
    """A sample of the adjacent frames inside each phone, read only when they are asked for."""

    def __init__(
        self,
        voice: Voice,
        among: Array | None = None,
        length: int | None = None,
        progress: Progress = silent,
    ) -> None:
        self._voice, self._length, self._progress = voice, length, progress
        self._places = {}
        frame, random = frame_length(voice.sample_rate), np.random.default_rng(0)
        most = min(_MOST_PAIRS, _MOST_SAMPLES // (length or 1))
        for phone, numbers in examples(voice, among).items():
            starts, ends = voice.phone_starts[numbers], voice.phone_starts[numbers + 1]
            counts = np.maximum((ends - starts) // frame - 1, 1)  # a brief phone lends its middle
            steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
            places = np.repeat((starts + ends - frame * (counts - 1)) // 2, counts) + frame * steps
            self._places[phone] = random.permutation(places)[:most]

    def __getitem__(self, phone: Phone) -> tuple[Edges, Edges]:
        places = self._places[phone]
        left, right = (edges_at(self._voice, places, side, self._length) for side in SIDES)
        return left, right

    def __iter__(self) -> Iterator[Phone]:
        return iter(self._progress(self._places, "fitting the join cost", len(self)))

    def __len__(self) -> int:
        return len(self._places)
