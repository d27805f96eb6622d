"""Cutting recordings into clips of a sentence or two, and finding the speech in those."""

from collections.abc import Iterator

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.pitch import HOP_SECONDS
from costs.spectra import centred_frames, decibels

_LOWEST_RATE = 4000  # Hz
_LONGEST = 1200  # frames in a clip
_SHORTEST = 400  # frames in a clip, unless the whole recording is shorter
_PAUSE = 21  # frames; a shorter silence, such as a stop's closure, belongs to the speech
_MARGIN = 2  # frames of silence that stay on each side
_USUAL_DEPTH = 35  # dB below the loud frames, where silence starts in a clean recording
_ABOVE_NOISE = 6  # dB
_LEAST_DEPTH = 15  # dB
_LEAST_CONTRAST = 8  # dB between loud and quiet frames; hum and hiss have less
_NOISE_PERCENTILE, _LOUD_PERCENTILE = 3, 95
_BLOCK = 256  # samples


def split(audio: Array, sample_rate: int) -> Iterator[Array]:
    """Yield all of the audio as views of at most 12 s, cut where it is quietest."""
    if sample_rate < _LOWEST_RATE:
        raise UniselError(f"speech needs a sample rate of {_LOWEST_RATE} Hz, not {sample_rate}")
    hop = round(HOP_SECONDS * sample_rate)
    while len(audio) > _LONGEST * hop:
        last = min(_LONGEST, len(audio) // hop - _SHORTEST)
        frames = audio[_SHORTEST * hop : last * hop].reshape(-1, hop)
        powers = np.convolve(np.square(frames).sum(axis=1), np.hanning(_PAUSE), "valid")
        cut = (_SHORTEST + _PAUSE // 2 + int(powers.argmin())) * hop
        yield audio[:cut]
        audio = audio[cut:]
    yield audio


def speech_frames(audio: Array, sample_rate: int, depth: float | None = None) -> Array:
    """Tell for every 10 ms whether it is speech. Silence is `depth` dB below the loud frames."""
    hop = round(HOP_SECONDS * sample_rate)
    levels = decibels(centred_frames(audio / (np.abs(audio).max() + 1e-9), 2 * hop, hop))
    noise, loud = np.percentile(levels, (_NOISE_PERCENTILE, _LOUD_PERCENTILE))
    if loud - noise < _LEAST_CONTRAST:
        return np.zeros(len(levels), bool)
    depth = depth or np.clip(loud - noise - _ABOVE_NOISE, _LEAST_DEPTH, _USUAL_DEPTH)
    # Widening the speech closes its brief gaps, and widening the silence takes its ends back.
    bridged = _widen(np.pad(levels > loud - depth, _PAUSE), _PAUSE // 2)
    return ~_widen(~bridged, _PAUSE // 2 - _MARGIN)[_PAUSE:-_PAUSE]


def loudness(audio: Array) -> float:
    """Return an RMS level that silence does not lower.

    The power of each short block is weighted by that block's amplitude.
    """
    blocks, rest = np.split(audio, [len(audio) // _BLOCK * _BLOCK])
    blocks = blocks.reshape(-1, _BLOCK)
    powers = np.append(np.vecdot(blocks, blocks), rest @ rest).astype(float) / _BLOCK
    return float(np.sqrt(np.sum(powers**1.5) / (np.sum(powers**0.5) + 1e-30))) + 1e-9


def _widen(flags: Array, reach: int) -> Array:
    return np.convolve(flags, np.ones(2 * reach + 1), "same") > 0
