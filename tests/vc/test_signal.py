import librosa
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

from costs.audio.psola import psola
from costs.audio.samples import to_float
from costs.pitch import track_pitch
from vc import clips
from vc.cepstra import ORDER, cosines, filter_by_cepstra, mel_cepstra, warp_matrix
from vc.pitch import Pitch, pitch_ratios

HERTZ = np.arange(200, 5000, 20)


def pitch_of(audio, rate):
    return librosa.yin(audio, fmin=50, fmax=600, sr=rate)[4:-4]


@pytest.mark.parametrize("hertz", [90, 140, 230])
def test_the_envelope_is_the_filter_s_at_any_pitch(vowel, hertz):
    response = np.ones(len(HERTZ))
    for formant in (700, 1800):
        pole = np.exp((-np.pi * 150 + 2j * np.pi * formant) / 16_000)
        response = (
            response * scipy.signal.freqz_zpk([], [pole, pole.conj()], 1, HERTZ, fs=16_000)[1]
        )
    envelope = mel_cepstra(vowel(hertz), np.full(101, hertz))[50] @ cosines(HERTZ)
    assert np.std(envelope - np.log(np.abs(response))) < 0.12  # 1 dB


@pytest.mark.parametrize("factor", [0.8, 1.2])
def test_a_warp_moves_a_formant_by_its_factor(vowel, factor):
    cepstra = mel_cepstra(vowel(100, [2000]), np.full(101, 100))[50] @ warp_matrix(factor)
    assert HERTZ[np.argmax(cepstra @ cosines(HERTZ))] == pytest.approx(2000 * factor, abs=40)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 48_000])
def test_the_filter_has_the_response_of_its_cepstra(rate):
    noise = np.random.default_rng(0).normal(size=2 * rate).astype("f4")
    change = np.zeros(ORDER + 1, "f4")
    np.testing.assert_allclose(filter_by_cepstra(noise, rate, change[None]), noise, atol=1e-4)
    change[[0, 1, 5, 20]] = 0.3, -0.8, 0.4, 0.2
    hertz, before = scipy.signal.welch(noise, rate, nperseg=rate // 10)
    _, after = scipy.signal.welch(
        filter_by_cepstra(noise, rate, change[None]), nperseg=rate // 10, fs=rate
    )
    band = (hertz > 50) & (hertz < min(7000, 0.48 * rate))
    np.testing.assert_allclose(
        np.log(after / before)[band] / 2, change @ cosines(hertz[band]), atol=0.1
    )


@pytest.mark.parametrize(("ratio", "speed"), [(0.5, 1), (1.6, 1), (1, 0.25), (1, 4), (0.8, 1.5)])
@pytest.mark.parametrize("rate", [16_000, 22_050])
def test_pitch_and_length_change_apart_and_the_formant_stays(vowel, ratio, speed, rate):
    audio = vowel(150, [1200], rate, seconds=2)
    timing = ([0, len(audio)], [0, len(audio) / speed])
    changed = psola(audio, rate, track_pitch(audio, rate), ratio, timing)
    assert len(changed) == round(len(audio) / speed)
    np.testing.assert_allclose(pitch_of(changed, rate), 150 * ratio, rtol=0.02)
    hertz, power = scipy.signal.periodogram(changed, rate, "hann")
    assert np.average(hertz, weights=power**2) == pytest.approx(1200, abs=70)


@pytest.mark.parametrize(("ratio", "formants"), [(0.6, 0.85), (1.5, 1.2), (1, 0.8)])
def test_formants_move_apart_from_pitch_and_timing(vowel, ratio, formants):
    audio = np.pad(vowel(150, [1200]), 8000)
    changed = psola(audio, 16_000, track_pitch(audio, 16_000), ratio, formants=formants)
    assert len(changed) == len(audio)
    loud = np.flatnonzero(np.abs(changed) > 0.1 * np.abs(changed).max())
    assert loud[[0, -1]] == pytest.approx([8000, 24_000], abs=320)
    np.testing.assert_allclose(pitch_of(changed[8000:24_000], 16_000), 150 * ratio, rtol=0.02)
    hertz, power = scipy.signal.periodogram(changed, 16_000, "hann")
    assert np.average(hertz, weights=power**2) == pytest.approx(1200 * formants, abs=70)


def test_psola_with_no_change_keeps_the_speech(recordings):
    audio = to_float(recordings[0].audio)
    error = psola(audio, 24_000, track_pitch(audio, 24_000)) - audio
    assert not error[:-240].any()  # the last grain fades out


@given(
    st.integers(0, 9999), st.integers(1, 9000), st.floats(0.3, 3), st.sampled_from([8000, 44_100])
)
def test_any_timing_gives_finite_samples_of_its_length(seed, length, ratio, rate):
    random = np.random.default_rng(seed)
    audio = random.uniform(-1, 1, length).astype("f4")
    f0 = random.uniform(55, 500, 100 * length // rate + 1)
    f0 *= random.random(len(f0)) < 0.7
    old = np.sort([0, *random.integers(0, length + 1, 5), length])
    new = np.append(0, np.cumsum(np.diff(old) * random.uniform(0.25, 4, 6)))
    changed = psola(audio, rate, f0, ratio, (old, new), random.choice([1, 0.76, 1.31]))
    assert len(changed) == round(new[-1])
    assert np.all(np.abs(changed) < 5)


def test_pitch_moves_by_mean_and_deviation(vowel):
    source, target = Pitch(55, 500, np.log(200), 0.1), Pitch(55, 500, np.log(110), 0.2)
    audio = vowel(200 * np.exp(0.1))
    f0 = track_pitch(audio, 16_000)
    moved = psola(audio, 16_000, f0, pitch_ratios(f0, source, target))
    np.testing.assert_allclose(pitch_of(moved, 16_000), 110 * np.exp(0.2), rtol=0.02)


@pytest.mark.parametrize("noise", [0, 0.02])
def test_silence_is_found_in_clean_and_noisy_audio_but_a_closure_is_kept(vowel, noise):
    parts = [np.zeros(8000), vowel(120), np.zeros(1600), vowel(120), np.zeros(8000)]
    audio = np.concatenate(parts) + np.random.default_rng(0).normal(0, noise, 49_600)
    speech = np.flatnonzero(clips.speech_frames(audio, 16_000))
    assert (speech[0], speech[-1], len(speech)) == pytest.approx((48, 262, 215), abs=2)


def test_a_long_recording_is_cut_in_its_pauses_and_nothing_is_lost(vowel):
    audio = np.tile(np.append(vowel(120, seconds=2.7), np.zeros(4800, "f4")), 15)
    pieces = list(clips.split(audio, 16_000))
    assert np.array_equal(np.concatenate(pieces), audio)
    assert max(map(len, pieces)) <= 12 * 16_000
    assert not any(piece[-800:].any() for piece in pieces)
