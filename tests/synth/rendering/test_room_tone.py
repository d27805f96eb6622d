from dataclasses import replace

import numpy as np
import pytest
import scipy.signal

from costs.phones import PAUSE_ID
from synth.rendering.room_tone import _loop


def with_pauses(voice, sound):
    in_pause = np.repeat(voice.phone_ids == PAUSE_ID, np.diff(voice.phone_starts))
    return replace(voice, audio=np.where(in_pause, sound, voice.audio).astype(np.int16))


def test_it_has_the_rooms_level_and_colour_and_none_of_the_breaths(voice):
    random = np.random.default_rng(0)
    room = scipy.signal.lfilter([1], [1, -0.7], random.normal(0, 20, len(voice.audio)))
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
