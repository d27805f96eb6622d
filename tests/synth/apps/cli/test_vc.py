import numpy as np
import pytest
import soundfile

from synth.conversions import open_model
from voices.catalogue import open_voice


@pytest.fixture
def convert(unisel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda source, output: unisel("vc", "convert", "john", source, "-o", output)


@pytest.mark.parametrize("samples", [0, 1, 100])
def test_audio_too_short_for_speech_gets_a_message(convert, tmp_path, samples):
    soundfile.write("in.wav", np.full(samples, 0.5), 48_000)
    code, _, errors = convert("in.wav", "out.wav")
    assert (code, errors.count("\n")) == (1, 1)
    assert "too short" in errors
    assert not (tmp_path / "out.wav").exists()


@pytest.mark.parametrize("rate", [4000, 22_050, 192_000])
def test_the_shortest_audio_that_is_allowed_is_converted(convert, rate):
    soundfile.write("in.wav", np.random.default_rng(0).normal(0, 0.1, rate // 100 + 1), rate)
    assert convert("in.wav", "out.wav")[0] == 0
    assert soundfile.info("out.wav").frames == rate // 100 + 1


def test_stereo_with_an_inverted_channel_converts_as_mono_does(convert, recordings, tmp_path):
    audio = recordings[0].audio
    soundfile.write("mono.wav", audio, 24_000)
    soundfile.write("stereo.wav", np.column_stack([audio, -audio]), 24_000)
    assert convert("mono.wav", "a.wav")[0] == convert("stereo.wav", "b.wav")[0] == 0
    assert (tmp_path / "a.wav").read_bytes() == (tmp_path / "b.wav").read_bytes()


@pytest.fixture
def memos(convert, recordings, tmp_path):
    (tmp_path / "memos" / "old").mkdir(parents=True)
    for name, recording in zip(["a b.wav", "a b.flac", "old/c.flac"], recordings, strict=False):
        soundfile.write(f"memos/{name}", recording.audio[:24_000], 24_000)
    (tmp_path / "memos" / "notes.txt").write_text("not audio")
    return tmp_path / "memos"


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("[!.]*.*")}


def test_a_folder_converts_as_its_files_do(convert, memos, tmp_path):
    assert convert("memos", "out")[0] == convert("memos", "out")[0] == 0
    written = contents(tmp_path / "out")
    sources = {"a b.wav": "a b.wav", "a b.flac.wav": "a b.flac", "old/c.wav": "old/c.flac"}
    assert written.keys() == sources.keys()
    for name, source in sources.items():
        convert(memos / source, "one.wav")
        assert written[name] == (tmp_path / "one.wav").read_bytes()

    assert convert("memos/old", "out")[0] == convert("memos", "out")[0] == 0
    assert contents(tmp_path / "out").keys() == {*sources, "c.wav"}


def test_a_folder_is_never_converted_over_inputs_or_the_users_files(
    unisel, convert, memos, tmp_path
):
    before, mine = contents(memos), tmp_path / "out" / "old" / "c.wav"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "would be lost" in convert("memos", "out")[2]
    assert contents(tmp_path / "out") == {"old/c.wav": b"mine"}

    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "a b.wav").symlink_to(memos / "a b.wav")
    for output in ("memos", "memos/old", "linked", "-"):
        code, _, errors = unisel("vc", "convert", "john", "memos", "-o", output, "--force")
        assert (code, errors.count("\n")) == (1, 1)
    assert contents(memos) == before

    assert unisel("vc", "convert", "john", "memos", "-o", "out", "--force")[0] == 0
    assert soundfile.info(mine).frames == 24_000


def test_a_name_with_an_unusual_space_is_converted_twice(convert, memos):
    (memos / "old" / "c.flac").rename(memos / "old" / "9.41\u202fAM.flac")
    assert convert("memos/old", "out")[0] == convert("memos/old", "out")[0] == 0


def test_a_damaged_file_is_named_and_the_rest_are_converted(convert, memos, tmp_path):
    (memos / "0.wav").write_text("no sound")
    code, _, errors = convert("memos", "out")
    assert code == 1 and "0.wav cannot be read" in errors and "1 of 4" in errors
    assert len(contents(tmp_path / "out")) == 3


def test_a_pipe_converts_as_a_file_does(convert, memos, start_unisel, tmp_path):
    convert("memos/a b.flac", "one.wav")
    process = start_unisel("vc", "convert", "john", "-", "-o", "-")
    piped, _ = process.communicate((memos / "a b.flac").read_bytes())
    assert piped == (tmp_path / "one.wav").read_bytes()


def test_a_voice_is_as_good_a_target_as_its_recordings(unisel, corpus, recordings, new_home):
    assert unisel("voice", "build", corpus, "--name", "her")[0] == 0
    voice, models = open_voice("her"), []
    (folder := corpus.parent / "levelled").mkdir()
    for recording in voice.recordings():
        soundfile.write(folder / f"{recording.name}.wav", recording.audio, 24_000)
    for number, target in enumerate(["her", voice.folder, folder]):
        models.append(corpus.parent / f"{number}.vc")
        assert (
            unisel("vc", "train", "--source", corpus, "--target", target, "-o", models[-1])[0] == 0
        )
    assert len({open_model(model).to_bytes() for model in models}) == 1
