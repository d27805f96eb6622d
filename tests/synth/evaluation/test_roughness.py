from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from costs.audio.samples import to_float
from synth import Synthesizer, Weights, compare_speech
from synth.evaluation import cochlea
from synth.evaluation.roughness import Roughness, heard_joins, kinds_of_cut
from synth.evaluation.speech_comparison import SENTENCES
from voices.builder import build_voice


@pytest.mark.parametrize("band", [0, 12, 25])
def test_the_bands_are_scipys_gammatones(band):
    noise = np.pad(np.random.default_rng(0).normal(size=16_000), 2000)
    taps, _ = signal.gammatone(cochlea.centres(16_000)[band], "fir", numtaps=2000, fs=16_000)
    energy = cochlea.band_powers(noise, 16_000)[:, band].sum() * cochlea.hop(16_000)
    assert energy == pytest.approx(np.square(signal.fftconvolve(noise, taps)).sum(), rel=0.03)


def test_a_click_shows_in_every_band_at_once():
    click = np.arange(8000) == 50.5 * cochlea.hop(16_000)
    assert abs(cochlea.band_powers(click, 16_000).argmax(axis=0) - 50).max() <= 1


def test_natural_cuts_are_seldom_rough_and_worse_splices_are_rougher(voice):
    roughness, rate = Roughness(voice), voice.sample_rate
    phones = np.flatnonzero(voice.phone_ids)[10:-10:10]
    kinds = kinds_of_cut(voice.phone_ids[phones], np.zeros(len(phones), bool))
    clips = to_float(voice.audio[voice.phone_cuts[phones, None] + np.arange(-2400, 2400)])
    places = 2400 + 4800 * np.arange(len(clips))

    def mean_roughness(share):  # of another sound, which takes over at the cut
        spliced = clips.copy()
        spliced[:, 2400:] += share * (np.roll(clips, 1, axis=0) - clips)[:, 2400:]
        return roughness.of_cuts(spliced.ravel(), rate, places, kinds).mean()

    natural, slight, whole = map(mean_roughness, (0, 0.3, 1))
    assert natural < 0.07 and natural < slight < whole and whole > 0.4


def test_the_count_is_taken_from_the_audio_of_every_sentence(voice, tts):
    roughness, texts = Roughness(voice), ["A fox crossed the road.", "Who left these boots?"]
    speech = tts.synthesize(" ".join(texts))
    counts = [roughness.count(tts.synthesize(text)) for text in texts]
    assert roughness.count(speech) == pytest.approx(sum(counts))

    (first, second), clicky = speech.timeline.sentences, speech.audio.copy()
    clicky[first.offsets[-1] + second.offsets[heard_joins(second)]] = 20
    expected = counts[0] + len(heard_joins(second))
    assert roughness.count(replace(speech, audio=clicky)) == pytest.approx(expected, abs=0.5)


def test_a_search_that_ignores_joins_is_rougher(voice):
    lines = SENTENCES.read_text(encoding="utf-8").splitlines()[:20]
    careless = Weights(**{name: 0 for name in vars(Weights()) if "join" in name})
    usual, worse = (
        compare_speech(["overlap"], voice.folder, lines=lines, weights=weights).figures["overlap"]
        for weights in (Weights(), careless)
    )
    assert worse["rough_joins"].value > 1.5 * usual["rough_joins"].value


def test_a_voice_of_a_few_seconds_can_be_measured(corpus, recordings, tmp_path):
    build_voice(corpus, tmp_path / "tiny", jobs=1)
    tts = Synthesizer(tmp_path / "tiny")
    speech = tts.synthesize(recordings[0].text)
    assert 0 <= Roughness(tts.voice).count(speech) <= sum(unit.joined for unit in speech.units)
