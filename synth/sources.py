"""Where in a voice's recordings some units were cut from."""

from collections.abc import Iterator
from functools import cached_property

from costs.common.arrays import Array
from voices.store.voice import Voice

Source = tuple[str, float, float]  # a recording's name, and the seconds of a start and end in it


class Sources:
    """Looks the units up only when someone asks, which is seldom. A pickle leaves the voice out."""

    def __init__(self, voice: Voice, units: Array) -> None:
        self._voice, self._units = voice, units

    def __iter__(self) -> Iterator[Source]:
        return iter(self._listed)

    def __getstate__(self) -> dict[str, list[Source]]:
        return {"_listed": self._listed}

    @cached_property
    def _listed(self) -> list[Source]:
        voice, units = self._voice, self._units
        recordings = voice.recordings_of(units)
        first = voice.recording_starts[recordings]
        starts = (voice.unit_starts[units] - first) / voice.sample_rate
        ends = (voice.unit_starts[units + 1] - first) / voice.sample_rate
        names = [voice.names[number] for number in recordings]
        return list(zip(names, starts.tolist(), ends.tolist(), strict=True))
