import sys

import numpy as np
import pytest
import soundfile

from voices.builder import build_voice
from voices.corpus.read import missing_texts

pytest.importorskip("pocketsphinx")


@pytest.fixture
def memos(tmp_path, recordings, monkeypatch):
    monkeypatch.setattr(missing_texts.platformdirs, "user_data_path", lambda _: tmp_path / "data")
    (folder := tmp_path / "memos").mkdir()
    for name, recording in zip("abc", recordings, strict=False):
        soundfile.write(folder / f"{name}.wav", recording.audio, 24_000)
    return folder


def build(folder, *answers):
    """Build with a transcriber that gives these answers, and fails if it is asked for more."""
    left = list(answers)
    return build_voice(folder, folder.parent / "voice", transcribe=lambda _: left.pop(0), jobs=1)


@pytest.mark.parametrize("writable", [True, False])
def test_transcripts_are_checked_and_can_be_corrected(
    memos, recordings, monkeypatch, caplog, writable
):
    monkeypatch.setattr(missing_texts, "is_writable", lambda _: writable)
    (memos / "a.txt").write_text(recordings[0].text)
    assert list(build(memos, recordings[1].text, recordings[9].text).left_out) == ["c"]

    (wrong,) = memos.parent.rglob("c.txt")
    assert (wrong.parent == memos, wrong.read_text().strip()) == (writable, recordings[9].text)
    assert str(wrong.parent) in caplog.text
    wrong.write_text(recordings[2].text)
    assert build(memos).left_out == {}
    assert (memos / "a.txt").read_text() == recordings[0].text


def test_silence_is_not_transcribed(memos, recordings):
    soundfile.write(memos / "b.wav", np.zeros(24_000), 24_000)
    assert build(memos, recordings[0].text, recordings[2].text).left_out == {"b": "it is silent"}
    assert not (memos / "b.txt").exists()


def test_without_the_flag_the_message_offers_it_and_conversion(unisel, memos):
    code, _, errors = unisel("voice", "build", memos, "-o", memos.parent / "voice")
    assert (code, "--transcribe" in errors, "vc train" in errors) == (1, True, True)


def test_without_the_extra_the_message_names_it(unisel, memos, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    code, _, errors = unisel("voice", "build", memos, "-o", memos.parent / "voice", "--transcribe")
    assert (code, ".[transcribe]" in errors, list(memos.glob("*.txt"))) == (1, True, [])
