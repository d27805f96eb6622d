"""No command destroys a file that it reads, a voice, or a file of the user's own."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from costs.common.files import require_outputs
from synth import Synthesizer, UniselError
from synth.conversions import BUILT_IN_FILE
from voices.store.built_in import SEED_FOLDER

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links")


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_refused(run, arguments, cause):
    before = contents()
    code, _, errors = run(*arguments)
    assert (code, errors.count("\n")) == (1, 1)
    assert cause in errors
    assert contents() == before


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_conversion_does_not_replace_its_recording(say, unisel, link):
    say("Hello.", "-o", "in.wav")
    if link:
        link("in.wav", "out.wav")
    output = "out.wav" if link else "in.wav"
    assert_refused(unisel, ["vc", "convert", "john", "in.wav", "-o", output], "is an input")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "output", [["-o", "a.wav"], ["-o", "-", "--timings", "a.srt"], ["-o", "-", "--plot", "a.svg"]]
)
@pytest.mark.parametrize(
    "source",
    [
        ["--file", "mine.py"],
        ["Hi", "--lexicon", "mine.py"],
        ["Hi", "--ban", "mine.py"],
        ["Hi", "--convert", "mine.py"],
        ["Hi", "--join-cost", "mine.py:Cost"],
    ],
)
def test_no_output_replaces_any_input(say, source, output, link):
    Path("mine.py").write_text("# mine")
    link("mine.py", output[-1])
    assert_refused(say, [*source, *output, "--force"], "is an input (mine.py)")


def test_a_conversion_does_not_replace_its_model(say, unisel):
    say("Hello.", "-o", "in.wav")
    shutil.copy(BUILT_IN_FILE, "model")
    assert_refused(unisel, ["vc", "convert", "model", "in.wav", "-o", "model"], "is an input")


def test_two_outputs_cannot_be_one_file(say):
    Path("a.json").symlink_to("a.wav")
    assert_refused(say, ["Hi", "-o", "a.wav", "--timings", "a.json"], "are one file")


def test_nothing_is_written_into_a_voice(say, unisel, voice_copy, tts):
    say("Hello.", "-o", "in.wav")
    Path("lines").write_text("Hi.")
    Path("link.json").symlink_to("copy/voice.json")
    for arguments in (
        ["Hi", "-o", "a.wav", "--timings", "copy/voice.json"],
        ["Hi", "-o", "a.wav", "--timings", "link.json"],
        ["Hi", "-o", "copy/a.wav"],
        ["--lines", "lines", "--out-dir", "copy"],
        ["--lines", "lines", "--out-dir", "copy/new/out", "--force"],
    ):
        assert_refused(say, arguments, "inside the voice")
    for arguments in (
        ["vc", "convert", "john", "in.wav", "-o", "copy/a.wav"],
        ["vc", "train", "--target", "in.wav", "-o", "copy/a.vc"],
        ["costs", "compare", "--voice", "copy", "--plot", "copy/a.png"],
    ):
        assert_refused(unisel, arguments, "inside the voice")
    speech, before = Synthesizer(voice_copy).synthesize("Hi."), contents()
    for save, name in (
        (speech.save, "a.wav"),
        (speech.save_timings, "voice.json"),
        (speech.plot, "a.png"),
    ):
        with pytest.raises(UniselError, match="inside the voice"):
            save(voice_copy / name)
    assert contents() == before
    with pytest.raises(UniselError, match="inside the voice"):
        require_outputs([SEED_FOLDER / "00.opus"])


def test_timings_called_voice_json_make_no_voice(say):
    for _ in range(2):
        assert say("Hi.", "-o", "voice.wav", "--timings", "voice.json")[0] == 0


@pytest.fixture
def say_lines(say):
    def run(count, *options):
        Path("lines").write_text("".join(f"Line {n} of {count}.\n" for n in range(count)))
        return say("--lines", "lines", "--out-dir", "out", *options)

    return run


def names():
    return sorted(path.name for path in Path("out").glob("[!.]*"))


def test_a_rerun_replaces_and_clears_its_own_files_only(say_lines):
    assert say_lines(4, "--timings", "srt")[0] == 0
    first = Path("out/0000.wav").read_bytes()
    mine = {Path(f"out/{name}"): b"mine" for name in ("0000.txt", "0003.wav", "0009.wav")}
    for path, content in mine.items():
        path.write_bytes(content)
    Path("out").rename("moved")  # the record goes with the folder
    shutil.copytree("moved", "out", copy_function=shutil.copy)
    code, _, errors = say_lines(2)
    assert code == 0
    assert "kept out/0003.wav" in errors
    assert names() == ["0000.txt", "0000.wav", "0001.wav", "0003.wav", "0009.wav"]
    assert Path("out/0000.wav").read_bytes() != first
    assert mine.items() <= contents("out").items()


@pytest.mark.parametrize("earlier_run", [False, True])
def test_a_users_own_or_changed_file_needs_force(say, say_lines, earlier_run):
    say_lines(3)
    if not earlier_run:
        shutil.rmtree("out")
        Path("out").mkdir()
    path = Path("out/0001.wav")
    mine = path.read_bytes()[:-1] + b"!" if earlier_run else b"my recording"
    path.write_bytes(mine)
    assert_refused(say, ["--lines", "lines", "--out-dir", "out"], "out/0001.wav would be lost")
    assert say_lines(3, "--force")[0] == 0
    assert path.read_bytes() != mine
    assert say_lines(3)[0] == 0


def test_a_rerun_neither_replaces_nor_clears_its_input(say, say_lines):
    say_lines(1, "--timings", "srt")
    Path("lines").write_text("Hi.")
    Path("out/0000.srt").rename("kept.srt")
    Path("out/0000.srt").write_text("Hi.")
    arguments = ["--lines", "out/0000.srt", "--out-dir", "out", "--force"]
    assert_refused(say, [*arguments, "--timings", "srt"], "is an input")
    assert say(*arguments)[0] == 0
    assert Path("out/0000.srt").read_text() == "Hi."
