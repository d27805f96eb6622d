import numpy as np
import pytest

from costs.pitch import track_pitch
from synth.rendering.intonation import rise


@pytest.mark.parametrize("hertz", [100, 200])
def test_the_pitch_climbs_six_semitones_from_where_it_starts(hertz):
    f0 = np.concatenate([np.zeros(5), np.full(5, hertz), np.linspace(hertz, 0.9 * hertz, 30)])
    semitones = 12 * np.log2((f0 * rise(f0))[5:] / hertz)
    assert (semitones[0], semitones[-1]) == pytest.approx((0, 6))
    assert np.all(np.diff(semitones) > 0)
    assert np.all(rise(f0)[:5] == 1)


@pytest.mark.parametrize("f0", [[], [0, 0, 0], [0, 120, 0]])
def test_what_is_unvoiced_is_left_alone(f0):
    assert np.all(rise(np.array(f0)) == 1)


def test_only_yes_no_questions_rise(tts):
    def climb(text):
        speech = tts.synthesize(text)
        f0 = track_pitch(speech.audio, speech.sample_rate)[round(100 * speech.words[-1].start) :]
        f0 = f0[f0 > 0]
        return 12 * np.log2(np.median(f0[-6:]) / np.median(f0[: len(f0) // 2]))

    for word in ("mine", "raining", "alone"):
        assert climb(f"Is it {word}?") > 2
        assert max(climb(f"It is {word}."), climb(f"Why is it {word}?")) < climb(f"Is it {word}?")
