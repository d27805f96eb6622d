import io
import os
import signal
import sys
import threading
from types import SimpleNamespace

import pytest
import soundfile

from costs.audio.samples import to_pcm
from synth.apps.cli import pipes, playing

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
    right = [to_pcm(s.audio) for s in tts.stream(["The first.", "", " No stop\n\nA cafe"])]
    assert (audio.tobytes(), rate) == (b"".join(map(bytes, right)), tts.sample_rate)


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


@pytest.mark.parametrize("kind", ["mp3", "opus", "aac", "flac", "mulaw"])
def test_coded_speech_is_heard_while_the_text_is_still_open(start_unisel, tts, kind):
    with start_unisel("say", "--voice", tts.voice.folder, "-o", "-", "--format", kind) as process:
        send(process, b"The first is heard at once. ")
        assert len(process.stdout.read(8000)) == 8000  # about a second
        process.kill()


def test_a_named_pipe_gets_a_long_text_as_a_stream(say, tts, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.wav")
    text, heard = "This goes on. " * 80, []
    (reader := threading.Thread(target=lambda: heard.append(pipe.read_bytes()))).start()
    assert say(text, "-o", pipe)[0] == 0
    reader.join()
    assert heard[0][40:] == b"\x00\xf0\xff\x7f" + pcm(tts, text)


def test_a_pipe_that_claims_to_seek_is_still_a_pipe(tmp_path):
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe, (tmp_path / "a").open("w") as file:  # noqa: PTH123
        assert not pipes.is_file(SimpleNamespace(fileno=pipe.fileno, seekable=lambda: True))
        assert pipes.is_file(file)


def test_macos_plays_a_whole_file_for_each_sentence(say, tts, tmp_path, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("PATH", str(tmp_path))
    (player := tmp_path / "afplay").write_text('#!/bin/sh\n/bin/cat "$1" >> heard\n')
    player.chmod(0o755)
    assert say("One. Two.") == (0, "", "")
    files = [b"RIFF" + part for part in (tmp_path / "heard").read_bytes().split(b"RIFF")[1:]]
    heard = [soundfile.read(io.BytesIO(file), dtype="int16")[0].tobytes() for file in files]
    assert heard == [pcm(tts, "One."), pcm(tts, "Two.")]
    player.write_text("#!/bin/sh\nexit 1\n")
    assert "afplay could not play" in say("Hi.")[2]


def test_windows_plays_in_the_background_and_stops_at_ctrl_c(tts, monkeypatch):
    def play_sound(name, flags):
        calls.append(name and (soundfile.read(name, dtype="int16")[0].tobytes(), flags))

    def interrupt(seconds):
        assert seconds >= len(audio) / tts.sample_rate
        raise KeyboardInterrupt

    calls, audio = [], tts.synthesize("One.").audio
    flags = {"SND_ASYNC": 1, "SND_NODEFAULT": 2, "SND_FILENAME": 0x20000}
    monkeypatch.setitem(sys.modules, "winsound", SimpleNamespace(PlaySound=play_sound, **flags))
    monkeypatch.setattr(playing, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(playing, "time", SimpleNamespace(sleep=interrupt))
    with pytest.raises(KeyboardInterrupt):
        playing.play([audio, audio], tts.sample_rate, tts.sample_rate)
    assert calls == [(pcm(tts, "One."), 0x20003), None]


def test_punctuation_alone_is_spoken_when_it_is_named(say, tts):
    assert say(".", "--punctuation", "all", "-o", "a.wav") == (0, "", "")
    right = to_pcm(tts.synthesize(".", punctuation="all").audio)
    assert soundfile.read("a.wav", dtype="int16")[0].tobytes() == right.tobytes()


def test_ssml_is_read_in_the_encoding_that_it_declares(unisel, tmp_path):
    markup = '<?xml version="1.0" encoding="ISO-8859-1"?><speak>Café</speak>'
    (file := tmp_path / "a.xml").write_bytes(markup.encode("latin-1"))
    assert "cafe" in unisel("text", "--ssml", "--file", file)[1]


def test_a_pipe_gets_utf_8_whatever_the_systems_encoding(start_unisel, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows
    process = start_unisel("text", "--phones", "--language", "letters:ee")
    assert process.communicate("ŋɔ".encode())[0].decode().split() == ["ŋ", "ɔ1"]
