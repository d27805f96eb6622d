from dataclasses import replace

import numpy as np
import pytest
import scipy.signal

from costs.phones import PAUSE_ID
from synth.rendering.room_tone import _loop, room_tone


def with_pauses(voice, sound):
    in_pause = np.repeat(voice.phone_ids == PAUSE_ID, np.diff(voice.phone_starts))
    return replace(voice, audio=np.where(in_pause, sound, voice.audio).astype(np.int16))


def test_it_has_the_rooms_level_and_colour_and_none_of_the_breaths(voice):
    random = np.random.default_rng(0)
    room = scipy.signal.lfilter([1], [1, -0.7], random.normal(0, 10, len(voice.audio)))
    breathing = np.arange(len(room)) // 12_000 % 4 == 0
    loop = 32768 * _loop(with_pauses(voice, room + breathing * random.normal(0, 150, len(room))))
    found, true = (scipy.signal.welch(sound, nperseg=32)[1] for sound in (loop, room))
    np.testing.assert_allclose(10 * np.log10(found / true), 0, atol=1)
    levels = loop.reshape(-1, 600).std(axis=1)
    assert levels.max() < 1.6 * levels.min()


@pytest.mark.parametrize("level", [0, 3000])
def test_a_voice_with_no_room_to_hear_gets_silence(voice, level):
    sound = np.random.default_rng(0).normal(0, level, len(voice.audio))
    assert not _loop(with_pauses(voice, sound)).any()


def test_a_noisy_room_is_turned_down_and_an_offset_is_no_part_of_it(voice):
    sound = np.random.default_rng(0).normal(200, 150, len(voice.audio))
    loop = _loop(with_pauses(voice, sound))
    assert 20 * np.log10(loop.std()) == pytest.approx(-65, abs=0.01)
    assert np.abs(loop.reshape(-1, 600).mean(axis=1)).max() < 0.2 * loop.std()
    assert np.abs(loop[[0, -1]]).max() < 0.5 * np.diff(loop).std()  # no click at a text's ends


@pytest.mark.parametrize("options", [{}, {"speed": 0.5}, {"speed": 2, "pitch": 3}])
def test_the_room_runs_on_from_one_sentence_into_the_next(tts, options):
    loop = room_tone(tts.voice)
    one, two = (s.audio for s in tts.stream("# Calm\n\nStay, for a while.", **options))
    assert loop.any()
    assert np.array_equal(np.r_[one[-100:], two[:5000]], np.r_[loop[-100:], loop[:5000]])
    for audio in (one, two):
        assert np.convolve(audio != 0, np.ones(100), "valid").min() > 0


@pytest.mark.parametrize(("live_share", "expected"), [(0.5, 10), (0.04, 0)])
def test_silence_that_was_edited_in_does_not_make_the_room_flutter(voice, live_share, expected):
    random = np.random.default_rng(0)
    live = np.arange(len(voice.audio)) % 10_000 < live_share * 10_000
    sound = np.where(live, 10, 0.8) * random.normal(size=len(live))
    levels = 32768 * _loop(with_pauses(voice, sound.round())).reshape(-1, 600).std(axis=1)
    assert levels == pytest.approx(expected, rel=0.2)
