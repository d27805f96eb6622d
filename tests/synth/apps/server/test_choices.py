import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from fastapi.testclient import TestClient

from costs.common.files import checksum
from synth import conversions
from synth.apps.server import Access, Engines, make_app
from synth.apps.server.choices import Choices
from synth.apps.server.errors import RequestError
from synth.apps.speechd.loaded_voices import LoadedVoices
from synth.apps.speechd.protocol import Settings
from voices import catalogue
from voices.store.cache.entries import entries

pytestmark = pytest.mark.usefixtures("new_home")


def install_voice(voice, name, pitch=1):
    folder = shutil.copytree(voice.folder, catalogue.VOICES.place_for(name))
    np.save(folder / "f0.npy", voice.f0 * np.float32(pitch))
    manifest = json.loads((folder / "voice.json").read_text())
    manifest["files"]["f0.npy"] = checksum(folder / "f0.npy")
    (folder / "voice.json").write_text(json.dumps(manifest))
    return folder


def install_conversion(name, **changes):
    (file := conversions.CONVERSIONS.place_for(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(replace(conversions.open_model("john"), **changes).to_bytes())


def who(choices, voice, convert=None):
    choice = choices.choose(voice, None, convert)
    return choice.voice.name, choice.convert and choice.convert.stem


def test_a_conversion_as_a_voice_runs_on_the_voice_it_was_trained_from(voice):
    install_voice(voice, "mine")
    install_conversion("of-mine", source="the voice mine", source_id=voice.identity)
    install_conversion("of-files", source="the recordings in us", source_id="")
    choices = Choices(str(voice.folder), "euclidean", None)
    assert who(choices, "john") == ("lj", "john")
    assert who(choices, "of-mine") == ("mine", "of-mine")
    assert who(choices, "of-files") == ("voice", "of-files")
    assert who(choices, "john", "none") == ("lj", None)


def test_a_screen_reader_gets_the_same_voice_under_a_conversion(voice):
    install_conversion("of-files", source="the recordings in us", source_id="")
    conversions.CONVERSIONS.place_for("broken").write_text("no model")
    voices = LoadedVoices(str(voice.folder), None, None)
    choices = Choices(str(voice.folder), "euclidean", None)
    assert (
        list(voices.languages)
        == list(choices.languages())
        == ["voice", "heart", "lj", "john", "of-files"]
    )
    tts = voices.cast_for(Settings.of({"synthesis_voice": "of-files"})).chosen
    assert (tts.voice.identity, tts.converter.model.source) == (
        voice.identity,
        "the recordings in us",
    )


def test_a_default_conversion_is_listed_as_each_program_documents(voice):
    folder = install_voice(voice, "mine")
    choices, voices = Choices("mine", "euclidean", "john"), LoadedVoices("mine", "john", None)
    assert who(choices, "mine") == who(choices, "john") == ("mine", "john")
    assert list(voices.languages) == ["john", "heart", "lj", "mine"]
    plain = voices.cast_for(Settings.of({"synthesis_voice": "mine"})).chosen
    assert (plain.voice.folder, plain.converter) == (folder, None)


def test_a_conversion_finds_its_voice_renamed_or_built_again(voice):
    install_voice(voice, "mine")
    (install_voice(voice, "broken") / "voice.json").write_text("{")
    install_conversion("renamed", source="the voice lj", source_id=voice.identity)
    install_conversion("rebuilt", source="the voice mine", source_id="of fewer recordings")
    install_conversion("gone", source="the voice hers", source_id="of another")
    choices = Choices("lj", "euclidean", None)
    assert [who(choices, n)[0] for n in ("renamed", "rebuilt", "gone")] == ["mine", "mine", "lj"]
    assert catalogue.identity_of("lj") == conversions.open_model("john").source_id


def test_male_names_choose_a_male_voice_and_a_real_one_first(voice):
    choices = Choices("lj", "euclidean", None)
    install_voice(voice, "anna")
    assert [who(choices, name) for name in ("nova", "Onyx")] == [("lj", None), ("lj", "john")]
    assert who(choices, "onyx", "none") == ("lj", None)
    install_voice(voice, "bob", pitch=0.5)
    assert who(choices, "ash") == ("bob", None)
    assert who(Choices("lj", "euclidean", "john"), "ash") == ("lj", "john")


def test_with_no_voice_named_a_conversion_or_bans_choose_theirs_and_nothing_is_unpacked():
    choices = Choices(None, "euclidean", None)
    assert who(choices, None) == who(choices, "nova") == ("heart", None)
    for voice, convert in [("onyx", None), ("john", None), (None, "john"), ("nova", "john")]:
        assert who(choices, voice, convert) == ("lj", "john")
    assert who(choices, "heart", "john") == ("heart", "john")
    assert choices.choose(None, None, None, [("lj_0042", 1.25)]).voice.name == "lj"
    assert list(choices.languages()) == ["heart", "lj", "john"]
    assert choices.conversion_voices() == {"john": "lj"}
    assert who(Choices(None, "euclidean", "john"), None) == ("lj", "john")
    assert who(Choices("heart", "euclidean", None), None, "john") == ("heart", "john")
    assert "unpacked voice" not in {entry.name for entry in entries()}


def test_a_language_chooses_its_first_voice(voice):
    choices = Choices(str(voice.folder), "euclidean", None)
    assert {choices.speaker_for(tag) for tag in ("en", "en_US", "en-GB")} == {"voice"}
    with pytest.raises(RequestError, match=r"from en-US\. `unisel voice distill .*--language fr`"):
        choices.speaker_for("fr")


def test_open_webui_s_lists_leave_out_a_damaged_voice(voice):
    (install_voice(voice, "broken") / "voice.json").write_text("{")
    web = TestClient(make_app(Engines("lj", "euclidean", None, {}), Access()), "http://localhost")
    assert web.get("/v1/audio/voices").json()["voices"] == [
        {"id": name, "name": name, "language": "en-US"} for name in ("lj", "heart", "john")
    ]
    assert {"id": "tts-1", "name": "tts-1"} in web.get("/v1/audio/models").json()["models"]
