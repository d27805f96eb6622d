import shutil

import numpy as np
import pytest

from synth import Synthesizer
from voices.catalogue import VOICES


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
