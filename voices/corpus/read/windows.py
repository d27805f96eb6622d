"""Parts of a recording that is too long to hold or to hear at once."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from costs.common.arrays import Array

# These are in seconds.
LONGEST_RECORDING = 12 * 3600
LONGEST_UNCUT = 30  # a longer recording is cut into sentences, unless it has labels
LONGEST_TAKE = 120  # even with labels, since aligning costs as the square of the length
_STEP = 0.05

_PAUSE_STEPS = 6  # the length of the quiet moment at which a window ends
_TIMED_NAME = re.compile(r"(?s)(.+)@(\d+)m([\d.]+)s-(\d+)m([\d.]+)s")
Span = tuple[float, float]  # a start and an end, in seconds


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


def rough_window_count(seconds: float, longest: float) -> int:
    """Estimate how many windows a recording has, for a progress bar."""
    return round(seconds / (0.75 * longest))


def excerpts(blocks: Iterable[Array], rate: int, spans: Iterable[Span]) -> Iterator[Array]:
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


def parse_timed_name(name: str) -> tuple[str, Span] | None:
    """Undo `timed_name`, or return None if the name has no times.

    >>> parse_timed_name("chapter@01m00.0s-01m12.5s")
    ('chapter', (60.0, 72.5))
    """
    if not (match := _TIMED_NAME.fullmatch(name)):
        return None
    start, end = (60 * int(match[group]) + float(match[group + 1]) for group in (2, 4))
    return match[1], (start, end)
