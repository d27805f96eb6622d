"""Loudness as ACX asks for it: a file's RMS from -23 to -18 dB, and its peaks below -3 dB."""

import numpy as np

from costs.audio import HIGHEST_SAMPLE
from costs.kernel import Array
from costs.pitch import HOP_SECONDS
from synth.rendering.delivery import amplify

_SPEECH_LEVEL = -19.0  # dB RMS, leaving out pauses. With them, prose comes to about -20.
_LOWEST_LEVEL = -22.0  # with pauses, of which a very short chapter has too many
_LOUDEST_SPEECH = -15.0  # however short the chapter, or its peaks would be crushed
_CEILING = -4.5  # since coding raises peaks
_PAUSE_BELOW = -25.0  # the mean power, in dB
_ROUNDS = 4


def mastered(audio: Array, sample_rate: int) -> Array:
    """Bring a minute or two of float speech to the level, and hold down its peaks."""
    hop = round(HOP_SECONDS * sample_rate)
    frames = audio[: len(audio) // hop * hop].reshape(-1, hop)
    powers = np.einsum("ij,ij->i", frames, frames).astype(float) / hop
    if not powers.any():
        return audio
    speech_share = np.mean(powers > powers.mean() * _power(_PAUSE_BELOW))
    usual, most = (speech_share * _power(level) for level in (_SPEECH_LEVEL, _LOUDEST_SPEECH))
    wanted = np.clip(_power(_LOWEST_LEVEL), usual, most)

    ceiling = np.sqrt(_power(_CEILING))
    most_gains = ceiling / (np.abs(frames).max(axis=1) + 1e-9)
    gain = 1.0
    for _ in range(_ROUNDS):  # holding down the peaks takes back some of the gain
        gain *= np.sqrt(wanted / np.mean(powers * np.minimum(gain, most_gains) ** 2))
    headroom = float(HIGHEST_SAMPLE / ceiling)  # `amplify` holds peaks to full scale
    return amplify(audio.copy(), sample_rate, gain * headroom) / headroom


def _power(decibels: float) -> float:
    return 10 ** (decibels / 10)
