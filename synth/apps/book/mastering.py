"""Loudness as ACX asks for it: a file's RMS from -23 to -18 dB, and its peaks below -3 dB."""

import io

import av
import numpy as np

from costs.audio.samples import HIGHEST_SAMPLE
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.pitch import HOP_SECONDS
from synth.export.audio import stream_audio
from synth.export.encoding import Encoding
from synth.rendering.delivery import amplify

# Levels are in dB below full scale.
_SPEECH_LEVEL = -19.0  # RMS without the pauses; with them, prose comes to about -20
# A very short chapter is mostly pauses. Its speech is made louder until the whole reaches the first
# of these levels, but never louder than the second, since its peaks would be crushed.
_LOWEST_LEVEL, _LOUDEST_SPEECH = -22.0, -15.0
_HIGHEST_PEAK = -3.1
_CEILINGS = np.arange(-4.5, -16, -1.5)  # tried in turn, since coding can raise peaks by 7 dB
_PAUSE_BELOW = -25.0  # a frame this far below the mean power is a pause
_ROUNDS = 4


def mastered(audio: Array, sample_rate: int, encoding: Encoding) -> bytes:
    """Level and code a minute or two of float speech.

    Coding raises peaks by an amount that cannot be foreseen. So the result is decoded and measured,
    and if a peak is too high, the speech is coded again under a lower ceiling.
    """
    for ceiling in _CEILINGS:
        levelled = _levelled(audio, sample_rate, ceiling)
        coded = b"".join(stream_audio([levelled], sample_rate, encoding))
        if _peak_of(coded, encoding.kind) ** 2 < _power(_HIGHEST_PEAK):
            return coded
    raise UniselError("the coder distorts this speech too much: choose a higher --bit-rate")


def _peak_of(coded: bytes, kind: str) -> float:
    samples = av.AudioFifo()
    with av.open(io.BytesIO(coded), "r", kind) as file:
        for frame in file.decode(audio=0):
            frame.pts = None
            samples.write(frame)
    decoded = samples.read()
    return float(np.abs(decoded.to_ndarray()).max()) if decoded else 0


def _levelled(audio: Array, sample_rate: int, ceiling_decibels: float) -> Array:
    """Bring speech to the level, and hold its peaks down to the ceiling."""
    hop = round(HOP_SECONDS * sample_rate)
    frames = audio[: len(audio) // hop * hop].reshape(-1, hop)
    powers = np.einsum("ij,ij->i", frames, frames).astype(float) / hop
    if not powers.any():
        return audio
    speech_share = np.mean(powers > powers.mean() * _power(_PAUSE_BELOW))
    usual, most = (speech_share * _power(level) for level in (_SPEECH_LEVEL, _LOUDEST_SPEECH))
    wanted = np.clip(_power(_LOWEST_LEVEL), usual, most)

    ceiling = np.sqrt(_power(ceiling_decibels))
    most_gains = ceiling / (np.abs(frames).max(axis=1) + 1e-9)
    gain = 1.0
    for _ in range(_ROUNDS):  # holding down the peaks takes back some of the gain
        gain *= np.sqrt(wanted / np.mean(powers * np.minimum(gain, most_gains) ** 2))
    headroom = float(HIGHEST_SAMPLE / ceiling)  # `amplify` holds peaks to full scale
    return amplify(audio.copy(), sample_rate, gain * headroom) / headroom


def _power(decibels: float) -> float:
    return 10 ** (decibels / 10)
