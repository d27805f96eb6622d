"""Parts of a recording that is too long to hold or to hear at once."""

from collections.abc import Iterable, Iterator

import numpy as np

from costs.common.arrays import Array

LONGEST_RECORDING = 12 * 3600  # seconds
_STEP = 0.05  # seconds
_PAUSE_STEPS = 6


def windows(blocks: Iterable[Array], rate: int, longest: float) -> Iterator[tuple[float, Array]]:
    """Regroup audio into windows of up to `longest` seconds, each with its start in seconds.

    A window ends at the quietest moment of its second half, so as not to cut a word.
    """
    most, step = round(longest * rate), round(_STEP * rate)
    held: list[Array] = []
    start = length = 0
    for block in blocks:
        held.append(block)
        length += len(block)
        while length > most:
            audio = held[0] if len(held) == 1 else np.concatenate(held)
            # What follows the cut should not be too short to be judged by itself either.
            half = audio[most // 2 :][: (min(most, length - most // 8) - most // 2) // step * step]
            powers = np.convolve(half.reshape(-1, step).var(axis=1), np.ones(_PAUSE_STEPS), "valid")
            cut = most // 2 + (int(powers.argmin()) + _PAUSE_STEPS // 2) * step
            yield start / rate, audio[:cut]
            held, start, length = [audio[cut:]], start + cut, length - cut
    if length:
        yield start / rate, np.concatenate(held)


def excerpts(
    blocks: Iterable[Array], rate: int, spans: Iterable[tuple[float, float]]
) -> Iterator[Array]:
    """Yield the audio of each span of seconds. The spans must be in order."""
    blocks = iter(blocks)
    held, position = [np.zeros(0, np.float32)], 0  # the sample after those held
    for start, end in spans:
        first, last = round(start * rate), round(end * rate)
        while position < last and (block := next(blocks, None)) is not None:
            position += len(block)
            held = [*held, block] if position > first else held[:0]
        audio = np.concatenate([np.zeros(0, np.float32), *held])
        offset = position - len(audio)
        yield audio[max(first - offset, 0) : last - offset]
        held = [audio[last - offset :]]


def timed_name(name: str, start: float, end: float) -> str:
    """Name a part of a recording by its times.

    >>> timed_name("chapter", 59.97, 72.4)
    'chapter@01m00.0s-01m12.4s'
    """
    times = (divmod(round(seconds, 1), 60) for seconds in (start, end))
    return f"{name}@" + "-".join(f"{minutes:02.0f}m{seconds:04.1f}s" for minutes, seconds in times)
