from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.signal

from costs.pitch import track_pitch
from synth import Synthesizer, UniselError
from synth.rendering.room_tone import room_tone

TEXT = "A calm morning, with warm sunshine. Stay a while."


def samples(speech, start, end):
    return speech.audio[round(start * speech.sample_rate) : round(end * speech.sample_rate)]


def semitones(speech, word):
    f0 = track_pitch(samples(speech, word.start, word.end), speech.sample_rate)
    return 12 * np.log2(np.median(f0[f0 > 0]))


def level(speech, word):
    return 20 * np.log10(np.std(samples(speech, word.start, word.end)) + 1e-9)


@pytest.mark.parametrize(("speed", "pitch"), [(0.25, 0), (0.8, 0), (1.5, 0), (1, 5), (2, -4)])
def test_speed_and_pitch_are_independent_and_timings_stay_true(tts, speed, pitch):
    plain, changed = tts.synthesize(TEXT), tts.synthesize(TEXT, speed=speed, pitch=pitch)
    rounding = 1 + 1 / speed  # half a sample at each speed, in each of the two sentences
    assert len(changed.audio) == pytest.approx(len(plain.audio) / speed, abs=rounding)
    assert changed.units[-1].end == len(changed.audio) / changed.sample_rate
    assert np.abs(changed.audio).max() < 1
    pairs = [(a, b) for a, b in zip(plain.words, changed.words, strict=True) if len(a.text) > 3]
    for before, after in pairs:
        stretch = speed * (after.end - after.start) / (before.end - before.start)
        assert stretch == pytest.approx(1.08 if speed > 1 else 1, abs=0.005)
        assert level(changed, after) == pytest.approx(level(plain, before), abs=3.5)
    shifts = [semitones(changed, after) - semitones(plain, before) for before, after in pairs]
    assert np.median(shifts) == pytest.approx(pitch, abs=0.4)


def test_conversion_moves_no_sound_in_time(tts):
    def envelope(speech):
        return np.convolve(np.abs(speech.audio), np.hanning(600), "same")

    plain, john = (t.synthesize(TEXT) for t in (tts, Synthesizer(tts.voice.folder, convert="john")))
    assert john.words == plain.words
    lag = scipy.signal.correlate(envelope(john), envelope(plain), "same").argmax()
    assert abs(lag - len(plain.audio) // 2) < 0.01 * plain.sample_rate


@pytest.mark.parametrize(
    "bad", [{"speed": 0.2}, {"speed": np.nan}, {"pitch": 13}, {"pitch": np.nan}]
)
def test_speed_and_pitch_have_limits(tts, bad):
    with pytest.raises(UniselError, match="must be"):
        tts.stream("Hi.", **bad)


@pytest.mark.parametrize("speed", [0.5, 1, 3])
@pytest.mark.parametrize("between", ["", ",", "."])
@pytest.mark.parametrize("seconds", [0.08, 0.3, 5])
def test_a_break_lasts_as_long_as_it_says_and_marks_stand_around_it(tts, seconds, between, speed):
    pause = f"<mark name='in'/><break time='{seconds}s'/><mark name='out'/>"
    markup = f"<speak>{pause}One{between}{pause}two.{pause}</speak>"
    speech = tts.synthesize(markup, ssml=True, speed=speed)
    one, two = speech.words
    edges = [0, one.start, one.end, two.start, two.end, len(speech.audio) / speech.sample_rate]
    assert np.diff(edges)[::2] == pytest.approx([seconds] * 3, abs=0.005)
    assert [mark.time for mark in speech.marks] == pytest.approx(edges, abs=0.005)
    if seconds > 1:  # the room goes on
        level = samples(speech, one.end + 0.25, two.start - 0.25).std()
        assert level == pytest.approx(room_tone(tts.voice).std(), rel=0.1)


def test_prosody_changes_only_its_own_words(tts):
    plain = tts.synthesize("Morning, warm, sunshine, calm.")
    markup = (
        "<speak><prosody rate='50%' pitch='+4st'>Morning</prosody>, warm, <prosody volume='-12dB'>"
        "sunshine</prosody>, <prosody volume='silent'>calm</prosody>.</speak>"
    )
    marked = tts.synthesize(markup, ssml=True)
    pairs = list(zip(plain.words, marked.words, strict=True))
    lengths = [(b.end - b.start) / (a.end - a.start) for a, b in pairs]
    assert lengths == pytest.approx([2, 1, 1, 1], abs=0.01)
    shifts = [semitones(marked, b) - semitones(plain, a) for a, b in pairs[:3]]
    assert shifts == pytest.approx([4, 0, 0], abs=0.6)
    gains = [level(marked, b) - level(plain, a) for a, b in pairs[1:]]
    assert gains[:2] == pytest.approx([0, -12], abs=0.5)
    assert gains[2] < -100


def test_loud_speech_does_not_clip(tts):
    loud = tts.synthesize("<speak><prosody volume='+30dB'>Calm.</prosody></speak>", ssml=True)
    assert np.std(loud.audio) > 1.5 * np.std(tts.synthesize("Calm.").audio)
    assert np.abs(loud.audio).max() < 1


def test_threads_share_a_converting_synthesizer(tts):
    shared = Synthesizer(tts.voice.folder, convert="john")

    def speak(number):
        markup = f"<speak>Is it <prosody pitch='180Hz'>{number}</prosody>?</speak>"
        return shared.synthesize(markup, speed=1 + number / 40, ssml=True).audio.tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(speak, range(24))) == list(map(speak, range(24)))
