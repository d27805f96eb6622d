import numpy as np
import pytest

from costs.pitch import track_pitch
from synth import Synthesizer, Weights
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


STATEMENTS = (
    "The old miller carried a heavy bag along the lane.",
    "Nobody knew where the yellow van was going.",
    "We will meet them early on Monday morning.",
    "A warm wind blew over the meadow all evening.",
)


def misses(voice, **weights):
    """Return the semitones from the planned tune to the pitch that a tracker hears, by vowel."""
    tts, found = Synthesizer(voice, weights=Weights(**weights)), []
    for text in STATEMENTS:
        speech = tts.synthesize(text)
        (utterance,) = speech.timeline.sentences
        vowels, octaves = tts.voice.tune_model.predict(utterance.contexts)
        planned = tts.voice.tune_model.centre + Weights().pitch_contrast * octaves[:, 1]
        middles = np.rint(100 * utterance.offsets[2 * vowels] / speech.sample_rate).astype(int)
        heard = track_pitch(speech.audio, speech.sample_rate)[middles]
        found.extend(12 * abs(np.log2(heard[heard > 0]) - planned[heard > 0]))
    return np.mean(found)


def test_the_search_and_then_the_shift_each_bring_the_pitch_nearer_to_the_tune():
    assert misses("heart") < 0.85 * misses("heart", retuning=0)
    assert misses("heart", retuning=0) < 0.85 * misses("heart", retuning=0, pitch=0)


def test_retuning_leaves_every_length_as_it_is(voice):
    plain, retuned = (
        Synthesizer(voice.folder, weights=Weights(retuning=share)).synthesize(STATEMENTS[0])
        for share in (0, 1)
    )
    assert [unit.end for unit in plain.units] == [unit.end for unit in retuned.units]
    assert not np.array_equal(plain.audio, retuned.audio)


@pytest.mark.parametrize(
    "texts", [("Is it open?", "Are you ready?", "Was it in the garden?"), ("A.", "I.", "No.")]
)
def test_a_voice_that_ends_in_creak_voices_a_rise_and_a_lone_syllable(texts):
    tts, shares = Synthesizer("heart"), []
    for speech in map(tts.synthesize, texts):
        *_, first, second = (unit for unit in speech.units if unit.phone[0] in "AEIOU")
        f0 = track_pitch(speech.audio, speech.sample_rate)
        shares.append((f0[round(100 * first.start) : round(100 * second.end)] > 0).mean())
    assert np.mean(shares) > 0.7
