from dataclasses import replace

import numpy as np
import pytest

from costs.audio.samples import resample
from costs.pitch import track_pitch
from costs.spectra import centred_frames, mfcc
from synth import Synthesizer, Weights
from synth.rendering import mending, prosody
from voices.store.units import MEASURE

TEXT = "Nobody could remember who had first measured the depth of the lake."


def spoken(voice, **weights):
    speech = Synthesizer(voice.folder, weights=Weights(**weights)).synthesize(TEXT)
    (utterance,) = speech.timeline.sentences
    means, _ = voice.model.predict(utterance.contexts)
    return speech, utterance, means[1:-1] * voice.model.spread + voice.model.centre


def test_retiming_brings_lengths_nearer_to_their_targets_and_leaves_pauses(voice):
    errors, pauses = [], []
    for retiming in (0, 0.6):
        _, utterance, wanted = spoken(voice, retiming=retiming, lengthening=0)
        seconds = np.diff(utterance.offsets) / voice.sample_rate
        octaves = np.log2(seconds) - wanted[:, MEASURE["duration"]]
        errors.append(np.std(octaves[~utterance.is_pause]))
        pauses.append(seconds[utterance.is_pause])
    assert errors[1] < 0.7 * errors[0]
    assert pauses[1] == pytest.approx(pauses[0], abs=1e-4)


def test_the_pitch_that_the_voice_knows_is_what_a_tracker_hears(voice):
    speech, utterance, _ = spoken(voice, retuning=0)
    known = voice.f0[prosody.source_frames(utterance, voice)[1]]
    heard = track_pitch(speech.audio, speech.sample_rate)[: len(known)]
    assert np.mean((known > 0) == (heard > 0)) > 0.85
    both = np.flatnonzero(known * heard)
    assert np.median(np.abs(np.log2(known[both] / heard[both]))) < 0.4 / 12


def test_mending_brings_a_small_voice_nearer_to_its_targets(voice):
    errors = []
    for strength in (0, 1):
        speech, utterance, wanted = spoken(voice, mending=strength)
        low = resample(speech.audio, speech.sample_rate, 16_000)
        track = mfcc(centred_frames(low, 320, 80), 16_000)
        edges = utterance.offsets * 200 // speech.sample_rate
        means = np.add.reduceat(track[: edges[-1]], edges[:-1]) / np.diff(edges).clip(1)[:, None]
        first = MEASURE["mean_mfcc1"]
        errors.append(np.mean((means - wanted[:, first : first + 12])[~utterance.is_pause] ** 2))
    assert errors[1] < 0.85 * errors[0]  # small differences are left alone


def test_a_full_sized_voice_is_not_mended(voice):
    an_hour = replace(voice, measures=np.zeros((80_000, 0)))
    assert mending.weights_for(an_hour, Weights()) == Weights(mending=0)
    assert mending.weights_for(voice, Weights()).mending == 1
