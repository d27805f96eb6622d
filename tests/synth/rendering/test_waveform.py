import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synth.rendering.joining import FADE_SECONDS, overlap_add
from synth.rendering.waveform import Spans, render

RATE = 16_000
FADE = round(FADE_SECONDS * RATE)
NOISE = np.random.default_rng(0).integers(-30_000, 30_000, 20_000).astype(np.int16)


def join(audio, *spans):
    starts, ends = np.array(spans).T.copy()
    samples, offsets = overlap_add(audio, RATE, starts, ends)
    return samples * 32768, offsets


def test_natural_neighbours_are_copied_untouched():
    samples, offsets = join(NOISE, (100, 700), (700, 750), (750, 2000))
    assert samples.tolist() == NOISE[100:2000].tolist()
    assert offsets.tolist() == [0, 600, 650]


def test_a_join_touches_only_its_fade():
    samples, _ = join(NOISE, (1000, 3000), (9000, 11_000))
    assert samples[: 2000 - FADE].tolist() == NOISE[1000 : 3000 - FADE].tolist()
    assert samples[2000 + FADE :].tolist() == NOISE[13_000 + FADE - len(samples) : 11_000].tolist()


@pytest.mark.parametrize("period", [45, 80, 133, 210])
@pytest.mark.parametrize("start", range(9000, 9200, 37))
def test_the_pitch_period_runs_on_through_a_join(period, start):
    phase = 2 * np.pi * np.arange(20_000) / period
    vowel = sum(4000 * np.sin(k * phase + k) / k**0.5 for k in range(1, 9)).astype(np.int16)
    samples, _ = join(vowel, (1000, 3000), (start, start + 2000))
    np.testing.assert_allclose(samples, vowel[1000 : 1000 + len(samples)], atol=2)


def test_a_step_between_units_does_not_click():
    steps = np.repeat(np.int16([10_000, -10_000]), 10_000)
    samples, _ = join(steps, (1000, 3000), (15_000, 17_000))
    steepest = 1.5 * np.sqrt(2) / (2 * FADE)  # of a smooth step, raised to keep its power
    assert np.abs(np.diff(samples)).max() <= 20_000 * steepest * 1.001


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 400)), min_size=1), st.integers(0, 2))
def test_any_spans_stay_in_range(pairs, place):
    spans = np.sort(pairs, axis=1) + (0, 9000, len(NOISE) - 400)[place]
    voiced = np.random.default_rng(len(pairs)).random(len(spans)) < 0.5
    samples, offsets = overlap_add(NOISE, RATE, *spans.T.copy(), voiced)
    assert np.abs(samples).max(initial=0) < 1
    assert offsets[0] == 0
    assert (np.diff([*offsets, len(samples)]) >= 0).all()


def test_unlike_sounds_keep_their_power_through_a_fade():
    quiet = NOISE // 4
    fades = [
        join(quiet, (1000, 2000 + n), (9000 + 7 * n, 12_000))[0][1000 + n - 20 :][:40]
        for n in range(200)
    ]
    assert np.std(fades) == pytest.approx(quiet.std(), rel=0.05)


def test_pauses_last_as_long_as_asked():
    audio = NOISE.copy()
    audio[:4500] = 0  # as an editor leaves it
    spans = Spans(np.tile([0, 5000, 6000], 2), np.tile([5000, 6000, 6100], 2), np.zeros(6, bool))
    samples, offsets, fades = render(audio, RATE, spans, np.tile([0.25, 0, 0.5], 2), 1e-3)
    assert offsets.tolist() == [0, 4000, 5000, 13_000, 17_000, 18_000, 26_000]
    assert (samples[4000:5000] * 32768).tolist() == NOISE[5000:6000].tolist()
    assert fades.tolist() == [[3360, 3680, 5050, 5100], [16_360, 16_680, 18_050, 18_100]]
    assert not np.r_[samples[:3360], samples[5100:16_360], samples[18_100:]].any()


@pytest.mark.parametrize(
    ("decibels_a_second", "breath_at", "offset", "kept"),
    [(200, None, 0, 0.2), (400, None, 0, 0.1), (400, None, 300, 0.1), (200, 0.12, 0, 0.12)],
)
def test_a_word_decays_until_it_meets_the_room_or_a_breath(
    decibels_a_second, breath_at, offset, kept
):
    seconds = np.arange(-2000, 8000) / RATE
    level = 1000 * 10 ** (-decibels_a_second * seconds.clip(0) / 20)
    if breath_at:
        level[seconds >= breath_at] = 300
    audio = (offset + level * np.random.default_rng(0).normal(size=len(level))).astype(np.int16)
    spans = Spans(np.array([0, 1000, 2000]), np.array([1000, 2000, 10_000]), np.zeros(3, bool))
    samples, offsets, _ = render(audio, RATE, spans, np.array([0.1, 0, 0.3]), 10 / 32768)
    decay = np.trim_zeros(samples[offsets[2] :], "b") * 32768
    assert len(decay) / RATE == pytest.approx(kept, abs=0.011)
    assert decay[:700].tolist() == audio[2000:2700].tolist()
    assert abs(decay[-1]) < 1
