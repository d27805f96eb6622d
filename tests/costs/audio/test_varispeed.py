import numpy as np
import pytest

from costs.audio.varispeed import varispeed

RATE, HOP = 22_050, 220.5


@pytest.mark.parametrize("speed", [0.95, 1.09])
@pytest.mark.parametrize("hertz", [150, 3000])
def test_a_tone_becomes_the_tone_of_a_pitch_so_much_higher(speed, hertz):
    tone = np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE).astype("f4")
    played, starts = varispeed(tone, HOP, np.full(101, speed))
    middle = played[starts[2] : starts[-4]]
    turns = 2 * np.pi * hertz * speed * np.arange(len(middle)) / RATE
    (sine, cosine), (error,), *_ = np.linalg.lstsq(np.c_[np.sin(turns), np.cos(turns)], middle)
    assert np.hypot(sine, cosine) == pytest.approx(1, abs=0.01)
    assert error / len(middle) < 1e-4


@pytest.mark.parametrize("seed", range(20))
def test_each_stretch_lasts_as_its_speed_says_and_a_speed_of_one_copies(seed):
    random = np.random.default_rng(seed)
    audio = random.normal(size=random.integers(1, 3000)).astype("f4")
    count = int(len(audio) / HOP) + 1
    assert np.array_equal(varispeed(audio, HOP, np.ones(count))[0], audio)
    speeds = np.where(random.random(count) < 0.3, 1, random.uniform(0.9, 1.1, count))
    played, starts = varispeed(audio, HOP, speeds)
    assert starts[-1] == len(played) and np.isfinite(played).all()
    assert np.diff(starts)[1:-2] == pytest.approx(HOP / speeds[1:-2], abs=2)
