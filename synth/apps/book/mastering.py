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

_SPEECH_LEVEL = -19.0  # dB RMS, leaving out pauses. With them, prose comes to about -20.
_LOWEST_LEVEL = -22.0  # with pauses, of which a very short chapter has too many
_LOUDEST_SPEECH = -15.0  # however short the chapter, or its peaks would be crushed
_HIGHEST_PEAK = -3.1
_CEILINGS = np.arange(-4.5, -16, -1.5)  # for peaks before coding, which can raise them by 7 dB
_PAUSE_BELOW = -25.0  # the mean power, in dB
_ROUNDS = 4


def mastered(audio: Array, sample_rate: int, encoding: Encoding) -> bytes:
    """Level and code a minute or two of float speech.

    A coder's overshoot cannot be foreseen, so its work is decoded, and done again if need be.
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
