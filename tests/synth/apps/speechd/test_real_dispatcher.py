"""Under the real speech-dispatcher, with spd-say. Its sound card is a file."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from benchmarks.private_dispatcher import configure, environment, running
from costs.pitch import track_pitch

pytestmark = pytest.mark.skipif(
    not (shutil.which("speech-dispatcher") or os.environ.get("CI")),
    reason="speech-dispatcher is not installed",
)
TEXT = "A calm morning, with warm sunshine."


def run(home, *command):
    settings = os.environ | environment(home)
    return subprocess.check_output([*map(str, command)], env=settings, text=True, timeout=300)


def install(home, voice):
    run(home, sys.executable, "-m", "synth", "speechd", "install", "--voice", voice.folder)


@pytest.fixture(scope="module")
def home():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[4]))
        yield Path(folder)  # a short path, as a socket needs


@pytest.fixture(scope="module")
def client(home, voice):
    configure(home)
    install(home, voice)
    with running(home) as client:
        client.ask("SET self OUTPUT_MODULE unisel")
        yield client


@pytest.fixture
def spd_say(client, home):
    def say(*arguments):
        sound = home / "sound"
        start = sound.stat().st_size if sound.exists() else 0
        run(home, "spd-say", "--wait", "-o", "unisel", *arguments)
        return np.fromfile(sound, "<i2", offset=start) / 2**15

    return say


def test_rate_pitch_and_volume(spd_say, voice):
    def hertz(audio):
        f0 = track_pitch(audio.astype(np.float32), voice.sample_rate)
        return np.median(f0[f0 > 0])

    plain = spd_say(TEXT)
    assert 1.5 < len(plain) / voice.sample_rate < 4
    assert len(spd_say("-r", 50, TEXT)) / len(plain) == pytest.approx(0.55, abs=0.07)
    assert 12 * np.log2(hertz(spd_say("-p", 50, TEXT)) / hertz(plain)) == pytest.approx(4, abs=0.7)
    assert spd_say("-i", -50, TEXT).std() / plain.std() == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-c", "."], "dot"),
        (["-k", "control_home"], "control home"),
        (["-m", "all", "Yes, no"], "Yes comma, no"),
        (["-s", "42"], "four two"),
        (["Привет"], "cyrillic privet"),
        (["Save Привет"], "Save cyrillic privet"),
        (["Yes 👍🏽"], "Yes thumbs up sign medium skin tone"),
        (["-c", "😀"], "grinning face"),
    ],
)
def test_characters_keys_punctuation_and_spelling(spd_say, arguments, words):
    heard = spd_say(*arguments)
    assert heard.std() > 0.01
    assert np.array_equal(heard, spd_say(words))


def test_marks_are_reported_and_a_message_can_be_cancelled(client):
    client.ask("SET self SSML_MODE on")
    client.ask("SPEAK")
    client.ask('<speak><mark name="0:3"/>One <mark name="4:7"/>two.</speak>\n.')
    assert [client.event() for _ in range(4)] == ["BEGIN", "0:3", "4:7", "END"]
    client.ask("SPEAK")
    client.ask("<speak>" + f"{TEXT}\n" * 5000 + "</speak>\n.")
    assert client.event() == "BEGIN"
    client.ask("CANCEL self")
    assert client.event() == "CANCELED"
    client.ask("KEY a")
    assert [client.event(), client.event()] == ["BEGIN", "END"]


@pytest.mark.parametrize("lines", ["", 'AddModule "theirs" "sd_dummy" ""\n'])
def test_the_users_other_modules_stay(home, voice, lines):
    with tempfile.TemporaryDirectory() as folder:
        configure(other := Path(folder), lines)
        with running(other) as client:
            before = set(client.ask("LIST OUTPUT_MODULES"))
            default = client.ask("GET OUTPUT_MODULE")
        install(other, voice)
        with running(other) as client:
            assert set(client.ask("LIST OUTPUT_MODULES")) == before | {"unisel"}
            assert client.ask("GET OUTPUT_MODULE") == default or "dummy" in default
