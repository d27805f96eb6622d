import io
import signal
import sys

import pytest
import soundfile

from costs.audio import to_pcm

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")


@pytest.fixture
def piped(start_unisel, tts):
    with start_unisel("say", "--voice", tts.voice.folder, "-o", "-") as process:
        yield process
        process.kill()


def send(process, data):
    process.stdin.write(data)
    process.stdin.flush()


def pcm(tts, text):
    return to_pcm(tts.synthesize(text).audio).tobytes()


def test_each_sentence_is_heard_before_the_next_is_written(piped, tts):
    send(piped, b"\xef\xbb\xbfThe first.")
    header, first = piped.stdout.read(44), piped.stdout.read(len(pcm(tts, "The first.")))
    send(piped, b" No stop\r\n\r\nA caf\xc3")
    second = piped.stdout.read(len(pcm(tts, "No stop")))
    rest, errors = piped.communicate(b"\xa9")
    assert (piped.returncode, errors) == (0, b"")
    audio, rate = soundfile.read(io.BytesIO(header + first + second + rest), dtype="int16")
    assert (audio.tobytes(), rate) == (pcm(tts, "The first. No stop. A cafe."), tts.sample_rate)


def test_a_closed_pipe_ends_quietly(piped):
    send(piped, b"This goes on. " * 200)
    piped.stdout.read(100)
    piped.stdout.close()
    assert piped.stderr.read() == b""


def test_ctrl_c_ends_quietly_while_waiting_for_text(piped, tts):
    send(piped, b"One.\n")
    piped.stdout.read(44 + len(pcm(tts, "One.")))
    piped.send_signal(signal.SIGINT)
    assert (piped.wait(), piped.stderr.read()) == (130, b"")


@pytest.mark.parametrize(("data", "cause"), [(b"", b"nothing to say"), (b"\xe9 a", b"not UTF-8")])
def test_bad_input_gives_no_audio(piped, data, cause):
    output, errors = piped.communicate(data)
    assert (piped.returncode, output) == (1, b"")
    assert cause in errors


def test_on_a_terminal_it_plays_or_says_how(say, tts, tmp_path, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install one of paplay, aplay" in say("Hi.")[2]
    (player := tmp_path / "aplay").write_text("#!/bin/sh\n/bin/cat > heard.wav\n")
    player.chmod(0o755)
    assert say("Hi.") == (0, "", "")
    assert soundfile.read("heard.wav", dtype="int16")[0].tobytes() == pcm(tts, "Hi.")
    player.write_text("#!/bin/sh\nexit 1\n")
    assert "aplay could not play" in say("Hi.")[2]
