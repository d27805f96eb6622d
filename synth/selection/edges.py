"""A voice's audio beside its cuts, as a `JoinCost` sees it."""

from collections.abc import Iterator, Mapping

import numpy as np

from costs.audio import to_float
from costs.join_cost import EDGE_SECONDS, Edges, Side
from costs.kernel import Array
from costs.phones import PHONES
from costs.pitch import HOP_SECONDS
from costs.progress import Progress, silent
from costs.spectra import frame_length
from voices.store.voice import Voice

_MOST_PAIRS = 2000  # of each phone


def edges_at(voice: Voice, places: Array, side: Side) -> Edges:
    """Return the audio on one side of each sample number in `places`."""
    length, inward = round(EDGE_SECONDS * voice.sample_rate), -1 if side == "left" else 1
    starts = np.minimum(places, places + inward * length)
    samples = to_float(voice.audio.take(starts[:, None] + np.arange(length), mode="clip"))
    middles = (places + inward * frame_length(voice.sample_rate) / 2) / voice.sample_rate
    f0 = voice.f0.take(np.rint(middles / HOP_SECONDS).astype(int), mode="clip")
    return Edges.measure(samples, voice.sample_rate, side, f0)


def examples(voice: Voice, among: Array | None = None) -> dict[str, Array]:
    """Return the numbers of each phone's examples in a seeded order; `among` masks them."""
    random, phones = np.random.default_rng(0), voice.phone_ids
    allowed = np.ones(len(phones), bool) if among is None else among
    found = {phone.name: np.flatnonzero(allowed & (phones == i)) for i, phone in enumerate(PHONES)}
    return {name: random.permutation(numbers) for name, numbers in found.items() if len(numbers)}


class NaturalFrames(Mapping[str, tuple[Edges, Edges]]):
    """A sample of the adjacent frames inside each phone, read only when they are asked for."""

    def __init__(
        self, voice: Voice, among: Array | None = None, progress: Progress = silent
    ) -> None:
        self._voice, self._progress = voice, progress
        self._places = {}
        frame, random = frame_length(voice.sample_rate), np.random.default_rng(0)
        for phone, numbers in examples(voice, among).items():
            starts, ends = voice.phone_starts[numbers], voice.phone_starts[numbers + 1]
            counts = np.maximum((ends - starts) // frame - 1, 1)  # a brief phone lends its middle
            steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
            places = np.repeat((starts + ends - frame * (counts - 1)) // 2, counts) + frame * steps
            self._places[phone] = random.permutation(places)[:_MOST_PAIRS]

    def __getitem__(self, phone: str) -> tuple[Edges, Edges]:
        places = self._places[phone]
        return edges_at(self._voice, places, "left"), edges_at(self._voice, places, "right")

    def __iter__(self) -> Iterator[str]:
        return iter(self._progress(self._places, "fitting the join cost", len(self)))

    def __len__(self) -> int:
        return len(self._places)
