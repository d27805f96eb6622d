"""A small corpus and voice, made from a part of lj's audio."""

import shutil
import subprocess
import sys

import pytest
import soundfile
from hypothesis import settings

from synth import Synthesizer
from synth.apps.cli import main
from voices.builder import build_voice
from voices.language.utterance import phones_of
from voices.store.built_in import DATA
from voices.store.packed import read_part
from voices.store.voice import Voice

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

RATE = 24_000


@pytest.fixture(scope="session")
def source_of_fixtures():
    """The packed voice whose audio the tests use, whichever is the default."""
    return DATA / "lj"


@pytest.fixture(scope="session")
def recordings(source_of_fixtures):
    return read_part(source_of_fixtures / "08.opus")[0]


@pytest.fixture(scope="session")
def write_corpus():
    def write(folder, recordings, labels=True):
        for part in ("wav", "etc", "lab"):
            (folder / part).mkdir(parents=True)
        for recording in recordings:
            soundfile.write(folder / "wav" / f"{recording.name}.wav", recording.audio, RATE)
            if labels:
                names = [p.replace("AH0", "ax").rstrip("012") for p in phones_of(recording.words)]
                rows = zip(recording.ends, names, strict=True)
                lines = [f"{end / RATE:.5f} 125 {name.lower()}\n" for end, name in rows]
                (folder / "lab" / f"{recording.name}.lab").write_text("#\n" + "".join(lines))
        prompts = "".join(f'( {r.name} "{r.text}" )\n' for r in recordings)
        (folder / "etc" / "txt.done.data").write_text(prompts)
        return folder

    return write


@pytest.fixture
def corpus(tmp_path, recordings, write_corpus):
    """Four labelled recordings."""
    return write_corpus(tmp_path / "corpus", recordings[:4])


@pytest.fixture(scope="session")
def voice(tmp_path_factory, recordings, write_corpus):
    folder = tmp_path_factory.mktemp("voice")
    build_voice(write_corpus(folder / "corpus", recordings), folder / "voice", jobs=1)
    return Voice.open(folder / "voice")


@pytest.fixture
def voice_copy(tmp_path, voice):
    return shutil.copytree(voice.folder, tmp_path / "copy")


@pytest.fixture(scope="session")
def tts(voice):
    return Synthesizer(voice.folder)


@pytest.fixture
def unisel(capsys):
    """Run a command in this process; return its exit code, output and errors."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def say(unisel, voice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: unisel("say", "--voice", voice.folder, *arguments)


@pytest.fixture
def start_unisel():
    """Start a command as a process of its own."""

    def start(*arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-m", "synth", *map(str, arguments)], **pipes)

    return start
