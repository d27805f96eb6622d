import numpy as np
import pytest
import scipy.signal

from costs.pitch import track_pitch
from synth.rendering.intonation import raise_pitch


@pytest.mark.parametrize("period", [80, 160])
def test_pitch_rises_while_the_formant_stays(period):
    pulses = (np.arange(6400) % period == 40).astype(float)
    vowel = scipy.signal.lfilter(*scipy.signal.iirpeak(1200, 6, 16_000), pulses).astype(np.float32)
    raise_pitch(vowel, 16_000)
    semitones = 12 * np.log2(track_pitch(vowel, 16_000)[3:-4] / (16_000 / period))
    assert (semitones[0], semitones[-1]) == pytest.approx((0, 5.2), abs=0.7)
    power = np.abs(np.fft.rfft(vowel[-1600:] * np.hanning(1600))) ** 4
    assert np.average(np.fft.rfftfreq(1600, 1 / 16_000), weights=power) == pytest.approx(
        1200, abs=80
    )


@pytest.mark.parametrize("length", [0, 1, 300, 5000])
def test_what_is_unvoiced_is_left_alone(length):
    noise = np.random.default_rng(0).normal(0, 0.1, length).astype(np.float32)
    raise_pitch(changed := noise.copy(), 16_000)
    assert np.array_equal(changed, noise)


def test_only_yes_no_questions_rise(tts):
    def rise(text):
        speech = tts.synthesize(text)
        f0 = track_pitch(speech.audio, speech.sample_rate)[round(100 * speech.words[-1].start) :]
        f0 = f0[f0 > 0]
        return 12 * np.log2(np.median(f0[-6:]) / np.median(f0[: len(f0) // 2]))

    for word in ("mine", "raining", "alone"):
        assert rise(f"Is it {word}?") > 2
        assert max(rise(f"It is {word}."), rise(f"Why is it {word}?")) < rise(f"Is it {word}?")
