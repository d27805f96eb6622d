"""Which voice speaks when none is named."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from synth import Synthesizer, UniselError
from synth.conversions import BUILT_IN_FILE, open_model, train_conversion
from synth.evaluation import listening
from synth.voice_choice import choose_voice
from voices import catalogue
from voices.catalogue import VOICES
from voices.store.cache.entries import entries

RELEASED = Path(__file__).parents[1] / "released"


def install(name, release="0.1.0"):
    """That of 0.1.0 has the recordings take_0 to take_3."""
    return shutil.copytree(RELEASED / release / "voice", VOICES.folder / name)


def chosen(convert=None, *recordings):
    return choose_voice(None, convert, [(name, 0.1) for name in recordings]).name


@pytest.mark.parametrize("made_for_lj", [{"convert": "john"}, {"bans": [("lj_0042", 1.25)]}])
def test_what_was_made_for_lj_gives_ljs_samples(made_for_lj, caplog):
    implied, named = (Synthesizer(v, **made_for_lj).synthesize("Hi.") for v in (None, "lj"))
    assert np.array_equal(implied.audio, named.audio)
    assert not caplog.text


def test_say_reads_bans_and_conversions_for_their_voice(unisel, new_home, tmp_path):
    install("mine")
    for option, file in (("--ban", "bans.txt"), ("--convert", "conversion.vc")):
        say = ("say", "Nine men.", option, RELEASED / "0.1.0" / file, "-o")
        assert unisel(*say, tmp_path / "a.wav")[0] == 0
        assert unisel(*say, tmp_path / "b.wav", "--voice", "mine")[0] == 0
        assert (tmp_path / "a.wav").read_bytes() == (tmp_path / "b.wav").read_bytes()
    assert "unpacked voice" not in {entry.name for entry in entries()}


def test_a_conversion_whose_voice_is_not_here_gets_the_default_and_a_warning(caplog):
    stray = replace(open_model("john"), source="the voice hers", source_id="of another")
    assert Synthesizer(convert=stray).voice.identity == catalogue.identity_of("heart")
    assert "trained from the voice hers, not from this voice" in caplog.text


def test_bans_go_by_their_recordings(new_home, voice):
    install("ann")
    (install("broken") / "voice.json").write_text("{")
    shutil.copytree(voice.folder, VOICES.place_for("a-part-of-lj"))
    assert chosen(None, voice.names[0]) == "lj"
    assert chosen(None, catalogue.names_and_starts("heart")[0][0]) == "heart"
    assert chosen(None, "take_1", "misspelt") == chosen("john", "take_1") == "ann"
    assert (chosen(None, "unknown"), chosen("john", "unknown")) == ("heart", "lj")

    install("bob")
    with pytest.raises(UniselError, match="ann and bob: choose one with --voice"):
        chosen(None, "take_1")
    bobs = replace(open_model(RELEASED / "0.1.0" / "conversion.vc"), source="the voice bob")
    assert chosen(bobs, "take_1") == "bob"


def test_a_sheet_of_ljs_splices_still_needs_no_voice(tmp_path):
    side = f"{listening._recording_code('lj_0042')}_500"
    (sheet := tmp_path / "a.csv").write_text(f"stimulus,audible join\n0-IY-{side}-{side}.wav,yes")
    assert [listening.built_in_voice_of(s).name for s in ([sheet], [])] == ["lj", "heart"]


def test_a_model_is_trained_again_from_its_built_in_voice(corpus, tmp_path, monkeypatch):
    def open_voice(voice, progress):
        raise LookupError(catalogue.name_of(voice))

    monkeypatch.setattr(catalogue, "open_voice", open_voice)
    shutil.copy(BUILT_IN_FILE, tmp_path / "old.vc")
    for file, voice, source in [
        ("old", None, "lj"),
        ("new", None, "heart"),
        ("old", "heart", "heart"),
    ]:
        with pytest.raises(LookupError, match=source):
            train_conversion(corpus, tmp_path / f"{file}.vc", voice=voice)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_users_own_heart_keeps_its_name_and_lj_stays_their_default(unisel, new_home, release):
    folder = install("heart", release)
    assert Synthesizer("heart").voice.folder == folder
    assert (chosen(), VOICES.names(), VOICES.place_for("heart")) == ("lj", ["lj", "heart"], folder)
    assert "hides the built-in voice" in unisel("voice", "list")[1].splitlines()[1]
    assert unisel("voice", "remove", "heart")[0] == 0
    assert (chosen(), VOICES.names()) == ("heart", ["heart", "lj"])
    assert "built-in" in unisel("voice", "remove", "heart")[2]


def test_text_in_a_language_with_no_voice_leads_to_distilling(tts, caplog):
    list(tts.read("Ich möchte bitte zwei Brötchen und eine Tasse Kaffee."))
    assert "`unisel voice distill --list --language de`" in caplog.text
