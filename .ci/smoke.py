"""Use the installed unisel as a new user would, and check what comes out.

    python .ci/smoke.py [STEP...]

It runs on any system, in a temporary home, and needs only `unisel[serve]`. Without names, it takes
every step.
"""

import argparse
import io
import json
import os
import platform
import subprocess
import sys
import tempfile
import traceback
from contextlib import chdir
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import av
import numpy as np
import soundfile

UNISEL = (sys.executable, "-m", "synth")
SENTENCE = "The ferry leaves at seven, and a ticket costs twelve dollars."
SECONDS = (2.5, 6)  # that anyone would take to say it
RECORDINGS = 24
BOOK = f"""---
title: Crème brûlée
---
# The Storm

{SENTENCE}

# The Café

{SENTENCE}
"""
KILLED_BUILD = """
import multiprocessing, os, sys
from voices.builder import build_voice

def progress(items, title, total):
    for item in items:
        if multiprocessing.active_children():
            print("killing", file=sys.stderr, flush=True)
            os._exit(1)
        yield item

build_voice("many", "never", jobs=2, progress=progress)
"""


def unisel(*arguments, piped=""):
    command = [*UNISEL, *arguments]
    return subprocess.run(command, input=piped.encode(), stdout=subprocess.PIPE, check=True).stdout


def assert_speech(audio, rate, seconds=SECONDS):
    """Speech has loud vowels and quiet pauses, and most of its power is at low frequencies."""
    assert seconds[0] < len(audio) / rate < seconds[1], f"it lasts {len(audio) / rate} s"
    assert 0.1 < abs(audio).max() <= 1, f"its peak is {abs(audio).max()}"
    frame = rate // 50
    levels = audio[: len(audio) // frame * frame].reshape(-1, frame).std(axis=1)
    quiet, middle, loud = np.percentile(levels, [2, 70, 98])
    assert quiet < loud / 20 < middle, f"its levels are {quiet}, {middle} and {loud}"
    power = abs(np.fft.rfft(audio)) ** 2
    hertz = np.fft.rfftfreq(len(audio), 1 / rate)
    assert power[(hertz > 80) & (hertz < 3000)].sum() > power.sum() / 2, "it is not voiced"


def speak():
    unisel("say", SENTENCE, "-o", "héllo 東京.wav")
    unisel("say", SENTENCE, "-o", "hello.mp3")
    plain, rate = soundfile.read("héllo 東京.wav")
    coded, _ = soundfile.read("hello.mp3")
    assert_speech(plain, rate)
    assert len(coded) == len(plain) and np.corrcoef(plain, coded)[0, 1] > 0.95


def book():
    Path("tale.md").write_text(BOOK, encoding="utf-8")
    unisel("book", "tale.md", "-o", "tale.m4b", "--jobs", "2")
    with av.open("tale.m4b") as file:
        assert file.metadata["title"] == "Crème brûlée", file.metadata
        titles = [chapter["metadata"]["title"] for chapter in file.chapters()]
        assert titles == ["The Storm", "The Café"], titles
        audio = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
        assert_speech(audio, file.streams.audio[0].codec_context.sample_rate, seconds=(10, 30))


def pipes():
    phones = unisel("text", "--phones", "--language", "letters:ee", piped="ŋɔ ɖɛ")
    assert phones.decode().split() == ["ŋ", "ɔ1", "|", "ɖ", "ɛ1"], phones
    words = unisel("text", piped="A café costs €5.")
    assert words.decode().split() == ["a", "cafe", "costs", "five", "euros"], words
    # Text mode would put a carriage return before each byte that looks like a line's end.
    text = "A naïve café, for €5."
    unisel("say", text, "-o", "saved.wav")
    heard, _ = soundfile.read(io.BytesIO(unisel("say", "-o", "-", piped=text)))
    assert np.array_equal(heard, soundfile.read("saved.wav")[0])


def build():
    lines = unisel("voice", "script", "--count", str(RECORDINGS)).decode().splitlines()
    Path("lines.txt").write_text("\n".join(lines), encoding="utf-8")
    unisel("say", "--lines", "lines.txt", "--out-dir", "corpus")
    recordings = sorted(Path("corpus").glob("*.wav"))
    for recording, line in zip(recordings, lines, strict=True):
        recording.with_suffix(".txt").write_text(line, encoding="utf-8")
    unisel("voice", "build", "corpus", "--name", "mine")
    unisel("say", SENTENCE, "--voice", "mine", "-o", "mine.wav")
    assert_speech(*soundfile.read("mine.wav"))
    unisel("voice", "remove", "mine")
    assert b"mine" not in unisel("voice", "list")


def killed():
    """The workers of a killed build must end. Until they do, they hold its standard error open."""
    Path("many.txt").write_text(f"{SENTENCE}\n" * 200, encoding="utf-8")
    unisel("say", "--lines", "many.txt", "--out-dir", "many")
    for recording in Path("many").glob("*.wav"):
        recording.with_suffix(".txt").write_text(SENTENCE, encoding="utf-8")
    with subprocess.Popen([sys.executable, "-c", KILLED_BUILD], stderr=subprocess.PIPE) as build:
        _, errors = build.communicate(timeout=900)
    assert errors.startswith(b"killing"), errors.decode(errors="replace")


def serve():
    command = [*UNISEL, "serve", "--port", "0"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            log = b""
            while not (line := server.stderr.readline()).startswith(b"Listening on"):
                assert line, f"the server ended: {log.decode(errors='replace')}"
                log += line
            body = {"model": "tts-1", "voice": "heart", "input": SENTENCE, "response_format": "wav"}
            request = Request(
                line.split()[-1].decode().rstrip("/") + "/v1/audio/speech",
                json.dumps(body).encode(),
                {"Content-Type": "application/json"},
            )
            with build_opener(ProxyHandler({})).open(request, timeout=600) as answer:
                assert_speech(*soundfile.read(io.BytesIO(answer.read())))
        finally:
            server.terminate()


def bench():
    Path("line.txt").write_text(SENTENCE, encoding="utf-8")
    (report,) = json.loads(unisel("bench", "--lines", "line.txt", "--json")).values()
    assert SECONDS[0] < report["audio_s"] < SECONDS[1], report
    assert all(seconds > 0 for key, seconds in report.items() if key.endswith("_cpu_s")), report
    # The bounds are wide enough for an emulator, and for any real core.
    assert 1e3 < report["joins_per_s"] < 1e10 and 0.1 < report["synth_x_real_time"] < 1e5, report


STEPS = {step.__name__: step for step in (speak, book, pipes, build, killed, serve, bench)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(STEPS))
    names = parser.parse_args().steps or list(STEPS)
    if unknown := set(names) - set(STEPS):
        parser.error(f"there is no step {', '.join(unknown)}; choose from {', '.join(STEPS)}")
    print(f"Python {platform.python_version()} on {platform.platform()}", flush=True)
    with tempfile.TemporaryDirectory() as home, chdir(home):
        os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = home
        for kind in ("CACHE", "CONFIG", "DATA"):
            os.environ[f"XDG_{kind}_HOME"] = str(Path(home, kind.lower()))
        failed = [name for name in names if not passes(name)]
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


def passes(name):
    try:
        STEPS[name]()
    except Exception:
        traceback.print_exc()
        return False
    print(f"{name}: passed", flush=True)
    return True


if __name__ == "__main__":
    main()
