import io

import av
import numpy as np
import pytest

from synth.book.mastering import mastered
from synth.export.encoding import Encoding


def decoded(path):
    with av.open(path) as file:
        return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])


def assert_meets_acx(audio):
    assert -23 < 10 * np.log10(np.mean(np.square(audio, dtype=float))) < -18
    assert 20 * np.log10(np.abs(audio).max()) < -3


@pytest.mark.parametrize("gain", [0.02, 1])
def test_any_level_is_mastered_to_the_same(tts, gain):
    audio = tts.synthesize("A calm morning, with warm sunshine. Stay a while.").audio * gain
    audio[5000] = gain  # a click
    coded = mastered(audio, tts.sample_rate, Encoding.choose("aac", tts.sample_rate))
    assert_meets_acx(decoded(io.BytesIO(coded)))


def test_peaks_that_the_coder_raises_are_held_down_too():
    seconds = np.arange(96_000) / 24_000
    # Short bursts of a square wave, which overshoots once its upper harmonics are gone.
    audio = np.sign(np.sin(2 * np.pi * 700 * seconds)) * np.where(seconds % 0.5 < 0.01, 1, 0.05)
    coded = mastered(audio.astype(np.float32), 24_000, Encoding("aac", 24_000, 16))
    assert_meets_acx(decoded(io.BytesIO(coded)))
