import io
import json
import os
import sys
import time

import numpy as np
import pytest
import soundfile

from synth import Synthesizer
from synth.evaluation.benchmark import STAGES


def assert_speaks(file, tts, text):
    np.testing.assert_allclose(soundfile.read(file)[0], tts.synthesize(text).audio, atol=2**-16)


def test_say_text_file_and_lines(say, tts, tmp_path):
    (tmp_path / "in.txt").write_bytes("\ufeffOne, two.\r\n \r\nA café. Yes!\r\n".encode())
    assert say("One, two.", "-o", "text.wav")[:2] == (0, "")
    assert say("--file", "in.txt", "-o", "file.wav")[0] == 0
    assert say("--lines", "in.txt", "--out-dir", "new/out")[0] == 0
    assert_speaks("text.wav", tts, "One, two.")
    assert_speaks("file.wav", tts, "One, two.\n\nA cafe. Yes!")
    assert sorted(path.name for path in tmp_path.glob("new/out/[!.]*")) == ["0000.wav", "0001.wav"]
    assert_speaks("new/out/0001.wav", tts, "A cafe. Yes!")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_say_through_pipes(start_unisel, tts, encoding):
    process = start_unisel("say", "--voice", tts.voice.folder, "-o", "-")
    output, errors = process.communicate("Through a pipe.".encode(encoding))
    assert (process.returncode, errors) == (0, b"")
    assert_speaks(io.BytesIO(output), tts, "Through a pipe.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["", "-o", "old.wav"], "nothing to say"),
        ([" ...?! ", "-o", "old.wav"], "nothing to say"),
        (
            ["Hi", "-o", "old.wav", "--voice", "nobody"],
            "no voice 'nobody'; installed: heart, lj. `unisel voice distill --list",
        ),
        (["Hi", "-o", "old.wav", "--voice", "."], "is not a voice"),
        (["Hi", "-o", "old.wav", "--join-cost", "some"], "no join cost 'some'"),
        (["--file", "missing.txt", "-o", "old.wav"], "cannot read missing.txt"),
        (["--file", "latin.txt", "-o", "old.wav"], "not UTF-8"),
        (["--lines", "lines.txt", "--out-dir", "out"], "line 3 of lines.txt"),
        (["--lines", "lines.txt", "-o", "old.wav"], "go together"),
        (["Hi", "-o", "missing/a.wav"], "cannot write missing/a.wav"),
        (["Hi", "-o", "old.wav/a.wav"], "cannot write old.wav/a.wav"),
        (["Hi", "-o", "."], "cannot write ."),
        (["Hi", "-o", "lines.txt"], "must end in .wav"),
        (["Hi"], "-o speech.wav"),
        (["Hi", "-o", "old.wav", "--speed", "5"], "from 0.25 to 4"),
        (["Hi", "-o", "old.wav", "--sample-rate", "0"], "from 8000"),
        (["Hi", "-o", "a.opus", "--sample-rate", "44100"], "opus has only"),
        (["Hi", "-o", "old.wav", "--format", "mp3"], "does not agree"),
        (["Hi", "-o", "old.wav", "--timings", "a.txt"], "must end in .json"),
        (["Hi", "-o", "old.wav", "--timings", "no/a.srt"], "no folder no"),
        (["Hi", "-o", "old.wav", "--plot", "a.gif"], "must end in .png"),
        (["Hi", "-o", "old.wav", "--ban", "lines.txt"], "line 1 of lines.txt"),
        (["Hi", "-o", "old.wav", "--convert", "latin.txt"], "not a conversion model"),
        (["--file", "old.wav", "-o", "old.wav"], "is an input"),
        (["<speak>Hi", "-o", "old.wav", "--ssml"], "line 1, column 10"),
        (["<speak><break/></speak>", "-o", "old.wav", "--ssml"], "nothing to say"),
        (["", "-o", "old.wav", "--ssml"], "no element found"),
        (["--lines", "lines.txt", "--out-dir", "out", "--ssml"], "line 1 of lines.txt: bad SSML"),
        (["--lines", "lines.txt", "--out-dir", "out", "--timings", "a.srt"], "only an extension"),
    ],
)
@pytest.mark.usefixtures("tts")  # so that the voice's first use shows no progress here
def test_bad_input_gets_one_message_and_changes_nothing(say, tmp_path, arguments, cause):
    files = {"old.wav": b"old", "latin.txt": b"caf\xe9", "lines.txt": b"One.\n\n---\n"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    code, output, errors = say(*arguments)
    assert (code, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_being_stopped_leaves_the_old_output(start_unisel, tts, tmp_path):
    (text := tmp_path / "long.txt").write_text("This goes on. " * 100_000)
    (output := tmp_path / "out.wav").write_bytes(b"old")
    process = start_unisel("say", "--voice", tts.voice.folder, "--file", text, "-o", output)
    while process.poll() is None and not any(p.stat().st_size > 1e5 for p in tmp_path.glob(".*")):
        time.sleep(0.02)
    process.terminate()
    assert b"Traceback" not in process.communicate()[1]
    assert output.read_bytes() == b"old"
    assert sorted(tmp_path.iterdir()) == [text, output]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_links_and_pipes_are_written_through_not_replaced(say, tts, tmp_path):
    (tmp_path / "link.wav").symlink_to("real.wav")
    say("Hi.", "-o", "link.wav")
    assert_speaks("real.wav", tts, "Hi.")
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:  # noqa: PTH123
        say("Hi.", "-o", "pipe")
        assert_speaks(io.BytesIO(pipe.read()), tts, "Hi.")


def test_text_shows_one_line_for_each(unisel, tmp_path):
    (path := tmp_path / "lines.txt").write_text("I have 2. Do you?\n\nHello!\n")
    assert unisel("text", "--lines", path) == (0, "i have two do you\n\nhello\n", "")
    assert unisel("text", "--phones", "Hello, you.")[1] == "HH AH0 L OW1 | Y UW1\n"


def test_text_reads_wrapped_lines_as_say_does(unisel, tts, tmp_path):
    text = "We met Dr.\nLee, who paid $5\nmillion for the\napple's inter-\nnational lead.\n\n"
    (path := tmp_path / "in.txt").write_text(text)
    lines = unisel("text", "--file", path)[1].splitlines()
    assert " ".join(lines).split() == [word.text for word in tts.synthesize(text).words]
    assert lines[:3] == ["we met doctor", "lee who paid five million dollars", "for the"]
    assert lines[3:] == ["apple's international", "lead", ""]
    assert unisel("text", "--lines", path)[1].splitlines()[1] == "lee who paid five dollars"


def test_install_list_describe_use_and_remove_a_voice(unisel, corpus, new_home, tmp_path):
    next((corpus / "wav").iterdir()).unlink()
    code, summary, _ = unisel("voice", "build", corpus, "--name", "mine")
    assert code == 0
    assert "recordings  3" in summary
    assert "it has no audio file" in summary
    assert unisel("voice", "info", "mine")[1] == summary
    assert [line.split()[0] for line in unisel("voice", "list")[1].splitlines()] == [
        "heart",
        "lj",
        "mine",
    ]
    assert unisel("say", "Hi.", "--voice", "mine", "-o", tmp_path / "hi.wav")[0] == 0
    assert unisel("voice", "remove", "mine")[0] == 0
    assert not list(new_home.rglob("*.npy"))


@pytest.mark.parametrize("name", ["heart", "lj", "..", "../voices", "", "nobody"])
def test_only_an_installed_voice_can_be_removed(unisel, new_home, name):
    (kept := new_home / "data" / "unisel" / "voices" / "kept").mkdir(parents=True)
    assert unisel("voice", "remove", name)[0] == 1
    assert kept.exists()


def test_bench_accounts_for_its_time(unisel, tts, tmp_path):
    (path := tmp_path / "lines.txt").write_text("One line.\nAnd a second.\n")
    arguments = ("bench", "--voice", tts.voice.folder, "--lines", path, "--join-cost", "overlap")
    report = json.loads(unisel(*arguments, "--json")[1])["overlap"]
    assert report["audio_s"] == len(tts.synthesize(path.read_text()).audio) / tts.sample_rate
    assert report["synth_cpu_s"] == pytest.approx(sum(report[f"{s}_cpu_s"] for s in STAGES))
    columns = len(tts.synthesize(path.read_text()).units)
    assert report["search_us_per_column"] == pytest.approx(1e6 * report["search_cpu_s"] / columns)
    table = unisel(*arguments, "--beams")[1].splitlines()
    assert any(row.startswith("joins scored a second") for row in table)
    errors = {row.split()[1]: row.split()[3] for row in table if row.startswith("beam ")}
    assert (errors["1"], errors["64"]) == ("100%", "0%")


def test_words_in_other_scripts_are_named(unisel):
    code, output, errors = unisel("text", "Café 東京")
    assert (code, output) == (0, "cafe\n")
    assert "東京" in errors
    assert "only 東京" in unisel("text", "東京")[2]


@pytest.mark.parametrize("lexicon_encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_texts_encoding_is_not_the_lexicons(unisel, tmp_path, lexicon_encoding):
    (text := tmp_path / "in.txt").write_bytes("Café".encode("cp1252"))
    (lexicon := tmp_path / "lexicon").write_bytes("café K AE1 F".encode(lexicon_encoding))
    assert "--encoding" in unisel("text", "--file", text)[2]
    command = ("text", "--file", text, "--encoding", "cp1252", "--lexicon", lexicon, "--phones")
    assert unisel(*command) == (0, "K AE1 F\n", "")
    lexicon.write_bytes("café K AE1 F".encode("cp1252"))
    assert unisel(*command)[2].endswith("(line 1): save it as UTF-8\n")


def test_the_texts_encoding_is_not_that_of_the_bans(say, tmp_path):
    (tmp_path / "bans").write_bytes("café 1.0".encode())
    assert "'café'" in say("Hi.", "--encoding", "cp1252", "--ban", "bans", "-o", "a.wav")[2]


@pytest.mark.parametrize(
    "text", ["word " * 2500 + "end", "ab" * 5000 + " end"], ids=["words", "letters"]
)
def test_a_long_text_is_spoken_to_its_last_word_with_progress(tts, text):
    shown = []

    def progress(steps, title, total):
        return (shown.append(step) or step for step in steps)

    *_, last = Synthesizer(tts.voice.folder, progress=progress).stream(text)
    assert last.words[-1].text == "end"
    assert shown == list(range(100))
