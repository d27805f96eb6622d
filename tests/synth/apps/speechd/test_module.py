"""The module's side of the protocol, with the test in speech-dispatcher's place."""

import os
import re
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from costs.audio.samples import to_pcm
from costs.common.errors import SystemFault
from synth.apps.speechd import module
from synth.apps.speechd.loaded_voices import LoadedVoices
from synth.apps.speechd.protocol import Wire

pytestmark = pytest.mark.skipif(os.name != "posix", reason="select() takes only sockets on Windows")
LONG = "".join(f'This is sentence {n}. <mark name="__spd_{n}"/>' for n in range(50))


@pytest.fixture
def ask(voice, caplog):
    """Send lines, and return all that comes up to the line with a code."""
    caplog.set_level("WARNING", "unisel")  # so that the module's own level is undone afterwards
    (commands, to_module), (from_module, replies) = os.pipe(), os.pipe()
    with os.fdopen(replies, "wb") as out, os.fdopen(from_module, "rb") as answers:
        load = partial(LoadedVoices, str(voice.folder), None, None)
        thread = threading.Thread(target=module.Module(Wire(commands, out), load).run, daemon=True)
        thread.start()

        def ask(lines, *codes):
            os.write(to_module, lines.encode())
            received = [answers.readline()]
            while received[-1][:4] not in [b"%d " % code for code in codes]:
                received.append(answers.readline())
            return b"".join(received)

        ask("INIT\n", 299)
        yield ask
        ask("QUIT\n", 210)
        thread.join()
    os.close(commands)
    os.close(to_module)


def samples_in(answer):
    data = b"".join(re.findall(rb"705-AUDIO\0(.*)", answer))
    return np.frombuffer(re.sub(rb"\x7d(.)", lambda m: bytes([m[1][0] ^ 32]), data), "<i2")


def test_the_samples_arrive_whole(ask, tts):
    heard = samples_in(ask("SPEAK\n<speak>Hello,\nyou.</speak>\n.\n", 702))
    assert len(heard) > tts.sample_rate / 2
    assert heard.tobytes() in to_pcm(tts.synthesize("Hello, you.").audio).tobytes()


def test_a_stop_ends_a_message_at_once_and_a_pause_at_the_next_mark(ask):
    ask(f"SPEAK\n{LONG}\n.\n", 705)
    assert b"__spd" not in ask("STOP\n", 703)
    assert ask("STOP\nLOGLEVEL\nlog_level=3\n.\n", 203).startswith(b"203")  # no second event
    ask("CHAR\n..\n.\n", 702)
    ask(f"SPEAK\n{LONG}\n.\n", 705)
    assert ask("PAUSE\n", 704).endswith(b"700-__spd_0\n700 INDEX MARK\n704 PAUSE\n")


def test_a_voice_is_chosen_by_name_and_any_other_name_is_the_default(ask):
    assert b"200-john\ten-US\tnone\n" in ask("LIST VOICES\n", 200)
    spoken = {
        name: samples_in(ask(f"SET\nsynthesis_voice={name}\nlanguage=xx\n.\nKEY\na\n.\n", 702))
        for name in ("NULL", "../voice", "john")
    }
    assert np.array_equal(spoken["NULL"], spoken["../voice"])
    assert not np.array_equal(spoken["NULL"], spoken["john"])


def test_a_message_is_still_heard_if_the_machine_fails_another_voice(ask, monkeypatch):
    def fail(*_):
        raise SystemFault("eSpeak NG keeps failing")

    expected = samples_in(ask("SPEAK\nSave cyrillic privet\n.\n", 702))
    monkeypatch.setattr(LoadedVoices, "_reader_of", fail)
    assert np.array_equal(samples_in(ask("SPEAK\nSave Привет\n.\n", 702, 703)), expected)


def test_a_fault_costs_one_message_and_the_log_never_has_the_users_text(ask, monkeypatch, caplog):
    ask("SPEAK\nMy пароль\n.\n", 702)
    with monkeypatch.context() as patch:
        patch.setattr(module, "read_message", lambda _, body, *rest: {}[body])
        ask("SPEAK\nsecret\n.\n", 703)
    assert len(samples_in(ask("KEY\na\n.\n", 702)))
    assert "KeyError" in caplog.text
    assert not re.search("secret|пароль", caplog.text)


def test_the_script_that_release_0_2_0_installed_still_runs(voice, tmp_path):
    (lexicon := tmp_path / "lexicon").write_text("cat K AE1 T")
    command = [sys.executable, "-P", "-m", "synth", "speechd", "run", f"--voice={voice.folder}"]
    command += ["--convert=john", f"--lexicon={lexicon}"]
    checkout = {"PYTHONPATH": str(Path(__file__).parents[4])}
    answer = subprocess.check_output(
        command, input=b"INIT\nLIST VOICES\nQUIT\n", env=os.environ | checkout
    )
    assert b"299 OK LOADED SUCCESSFULLY\n200-john\ten-US" in answer
