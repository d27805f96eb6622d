"""The real eSpeak NG, behind a script that dies when it is told to."""

import os
import signal
from dataclasses import replace

import pytest

from costs.common.errors import SystemFault
from voices.builder import build_voice
from voices.language import words_of
from voices.language.espeak.front_end import ESpeak
from voices.language.espeak.program import Program

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")

# A line with "Gift" in it is fatal. The file `then` holds what to run before dying.
STAND_IN = """#!/bin/sh
cd {folder}
[ -e broken ] && exit 1
while IFS= read -r line; do
  case $line in
    \\[*|"") ;;
    *Gift*) [ -e cured ] || {{ . ./then; exit; }} ;;
    *) [ -e feeble ] && exit ;;
  esac
  printf '%s\\n' "$line"
done | exec {espeak} "$@"
"""
TEXT = "Das Gift wirkt"


@pytest.fixture
def failing(espeak, tmp_path, monkeypatch):
    """Return German, read by a program that runs a shell command and dies at the fatal word."""

    def language(then):
        (folder := tmp_path / "bin").mkdir()
        (folder / "then").write_text(then)
        (folder / "espeak-ng").write_text(STAND_IN.format(folder=folder, espeak=espeak))
        (folder / "espeak-ng").chmod(0o755)
        monkeypatch.setattr("voices.language.espeak.program.PROGRAM", str(folder / "espeak-ng"))
        return ESpeak("de")

    return language


def test_a_clause_is_asked_again_after_a_crash(failing):
    expected = words_of(TEXT, language=ESpeak("de"))
    assert words_of(TEXT, language=failing("touch cured")) == expected


def test_a_program_that_hangs_is_replaced(espeak, monkeypatch):
    monkeypatch.setattr("voices.language.espeak.program._PATIENCE", 0.3)
    program = Program("de")
    expected = program.transcribe(TEXT)
    program._process.send_signal(signal.SIGSTOP)
    assert program.transcribe(TEXT) == expected


def test_a_word_that_is_always_fatal_is_named_and_is_not_remembered(failing, tmp_path, caplog):
    expected, german = words_of(TEXT, language=ESpeak("de")), failing("")
    assert [word.text for word in words_of(TEXT, language=german)] == ["das", "wirkt"]
    assert "left out: Gift" in caplog.text
    (tmp_path / "bin" / "cured").touch()
    assert words_of(TEXT, language=german) == expected


@pytest.mark.parametrize("then", ["touch broken", "touch feeble", "rm espeak-ng"])
def test_a_build_stops_if_it_cannot_be_restarted(failing, then, tmp_path, recordings, write_corpus):
    texts = ["Guten Tag", TEXT, "Gute Nacht"]
    takes = [replace(take, text=text) for take, text in zip(recordings, texts, strict=False)]
    corpus = write_corpus(tmp_path / "corpus", takes, labels=False)
    with pytest.raises(SystemFault, match="eSpeak NG") as fault:
        build_voice(corpus, tmp_path / "voice", language=failing(then), jobs=1)
    assert "language" not in str(fault.value)
    assert not (tmp_path / "voice").exists()


def test_a_program_that_never_starts_is_not_said_to_lack_the_language(failing, tmp_path):
    german = failing("")
    (tmp_path / "bin" / "broken").touch()
    for use in (german.start, lambda: german.version):
        with pytest.raises(SystemFault, match="eSpeak NG"):
            use()
