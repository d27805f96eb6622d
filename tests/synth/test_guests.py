import shutil

import numpy as np
import pytest

from synth import Synthesizer
from voices.builder import build_voice
from voices.catalogue import VOICES, remove_voice


@pytest.fixture
def guest(voice):
    folder = shutil.copytree(voice.folder, VOICES.place_for("guest"))
    yield "guest"
    shutil.rmtree(folder)


def test_an_installed_voice_speaks_its_part(guest, tts):
    host = Synthesizer()
    speech = host.synthesize(f"<speak>Yes. <voice name='{guest}'>No.</voice></speak>", ssml=True)
    own, other = host.synthesize("Yes."), tts.synthesize("No.")
    assert np.array_equal(speech.audio[: len(own.audio)], own.audio)
    assert speech.timeline.seconds == len(speech.audio) / speech.sample_rate
    start = own.timeline.seconds + other.words[0].start
    assert speech.words[1].start == pytest.approx(start, abs=1e-3)
    sources = [(unit.recording, unit.source_start) for unit in speech.units]
    assert sources == [(unit.recording, unit.source_start) for unit in own.units + other.units]


def test_a_path_or_an_unknown_name_gets_the_usual_voice_and_one_warning(voice, caplog):
    host = Synthesizer()
    for name in ("nobody", voice.folder):
        caplog.clear()
        speech = host.synthesize(f"<speak><voice name='{name}'>Yes. No.</voice></speak>", ssml=True)
        assert np.array_equal(speech.audio, host.synthesize("Yes. No.").audio)
        assert ["not installed" in message for message in caplog.messages] == [True]


def as_voice(host, name):
    return host.synthesize(f"<speak><voice name='{name}'>Yes. No.</voice></speak>", ssml=True).audio


def test_every_text_gets_its_warning_however_many_came_before(tts, caplog):
    for name in ["nobody", "nobody", *(f"nobody{n}" for n in range(25))]:
        caplog.clear()
        list(tts.read(f"<speak><voice name='{name}'>Yes. No.</voice></speak>", ssml=True))
        assert [f"{name!r} is not installed" in message for message in caplog.messages] == [True]


def test_a_voice_is_seen_when_it_is_built_rebuilt_and_removed(
    tts, recordings, write_corpus, tmp_path, caplog
):
    folder = VOICES.place_for("changing")
    heard = [as_voice(tts, "changing")]
    try:
        for number, takes in enumerate([recordings[:4], recordings[4:8]]):
            build_voice(write_corpus(tmp_path / str(number), takes), folder, jobs=1, force=True)
            heard.append(as_voice(tts, "changing"))
            assert np.array_equal(heard[-1], Synthesizer(folder).synthesize("Yes. No.").audio)
            assert not np.array_equal(heard[-1], heard[-2])
    finally:
        remove_voice("changing")
    caplog.clear()
    assert np.array_equal(as_voice(tts, "changing"), heard[0])
    assert "not installed" in caplog.text
