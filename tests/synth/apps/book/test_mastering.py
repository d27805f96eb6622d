import io

import numpy as np
import pytest

from costs.common.errors import UniselError
from synth.apps.book import mastering
from synth.apps.book.mastering import mastered
from synth.export.audio import stream_audio
from synth.export.encoding import Encoding


@pytest.mark.parametrize("gain", [0.02, 1])
def test_any_level_is_mastered_to_the_same(decoded, assert_meets_acx, tts, gain):
    audio = tts.synthesize("A calm morning, with warm sunshine. Stay a while.").audio * gain
    audio[5000] = gain  # a click
    coded = mastered(audio, tts.sample_rate, Encoding.choose("aac", tts.sample_rate))
    assert_meets_acx(decoded(io.BytesIO(coded)))


@pytest.mark.parametrize("kind", ["aac", "mp3"])
@pytest.mark.parametrize("bit_rate", [16, 32, 64])
def test_peaks_that_the_coder_raises_are_held_down_too(decoded, assert_meets_acx, kind, bit_rate):
    seconds = np.arange(96_000) / 24_000
    # Short bursts of a square wave, which overshoots once its upper harmonics are gone.
    audio = np.sign(np.sin(2 * np.pi * 700 * seconds)) * np.where(seconds % 0.5 < 0.01, 1, 0.05)
    coded = mastered(audio.astype(np.float32), 24_000, Encoding(kind, 24_000, bit_rate))
    assert_meets_acx(decoded(io.BytesIO(coded)))


def test_no_coder_gets_a_high_peak_through(decoded, assert_meets_acx, monkeypatch):
    def overshooting_by(decibels):
        def code(pieces, *arguments):
            (audio,) = pieces
            audio = audio.copy()
            audio[12_000:12_240] *= 10 ** (decibels / 20)
            return stream_audio([audio.clip(-1, 1)], *arguments)

        monkeypatch.setattr(mastering, "stream_audio", code)

    seconds = np.arange(96_000, dtype=np.float32) / 24_000
    audio = np.sin(2 * np.pi * 700 * seconds) * np.where(seconds % 0.5 < 0.01, 1, 0.05)
    arguments = audio.astype(np.float32), 24_000, Encoding("aac", 24_000)
    overshooting_by(8)
    assert_meets_acx(decoded(io.BytesIO(mastered(*arguments))))
    overshooting_by(20)
    with pytest.raises(UniselError, match="higher --bit-rate"):
        mastered(*arguments)
