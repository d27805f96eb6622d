import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from costs.audio.samples import to_float
from costs.pitch import track_pitch
from synth import Synthesizer
from synth.conversions import BUILT_IN_FILE, CONVERSIONS, open_model
from vc import Converter


@pytest.fixture
def target(tmp_path, recordings, monkeypatch):
    """A larger speaker, in mixed formats, rates and channel counts, with one bad file."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "them" / "day 2").mkdir(parents=True)
    kinds = [("a.WAV", 44_100), ("é.flac", 16_000), ("day 2/a.mp3", 48_000), ("b.ogg", 22_050)]
    for recording, (name, rate) in zip(recordings[20:], kinds, strict=False):
        audio = soxr.resample(to_float(recording.audio), 19_000, rate)
        soundfile.write(tmp_path / "them" / name, np.column_stack([audio, audio / 2]), rate)
    (tmp_path / "them" / "broken.wav").write_text("no audio")
    return "them"


def pitch_of(path):
    f0 = track_pitch(*soundfile.read(path))
    return np.median(f0[f0 > 0])


def test_train_install_speak_convert_and_remove(unisel, voice, target, new_home, tmp_path):
    few = ("--exclude", "*[1-7]")
    code, summary, errors = unisel(
        "vc", "train", "--voice", voice.folder, "--target", target, "--name", "big", *few
    )
    assert code == 0
    assert "broken.wav cannot be read" in errors
    assert unisel("vc", "info", "big")[1] == summary
    assert float(summary.split(", ")[1].split()[0]) < 0.4 * 60 * voice.summary.minutes
    assert [line.split()[0] for line in unisel("vc", "list")[1].splitlines()] == ["john", "big"]

    say = ("say", "A new voice reads this line aloud.", "--voice", voice.folder)
    unisel(*say, "-o", "plain.wav", "--timings", "plain.json")
    code, _, errors = unisel(*say, "-o", "big.wav", "--timings", "big.json", "--convert", "big")
    assert (code, "warning" in errors) == (0, False)
    assert unisel("vc", "convert", "big", "plain.wav", "-o", "later.flac") == (0, "", "")
    assert (tmp_path / "plain.json").read_text() == (tmp_path / "big.json").read_text()
    for name in ("big.wav", "later.flac"):
        assert soundfile.info(name).frames == soundfile.info("plain.wav").frames
        assert pitch_of(name) / pitch_of("plain.wav") == pytest.approx(0.8, abs=0.08)

    assert unisel("vc", "remove", "big")[0] == 0
    assert (
        "no conversion 'big'; installed: john" in unisel(*say, "-o", "a.wav", "--convert", "big")[2]
    )


def test_a_model_says_when_it_is_used_on_another_voice(unisel, voice, target, corpus, caplog):
    Synthesizer(voice.folder, convert="john")
    assert "trained from the voice lj, not from this voice" in caplog.text
    say = ("say", "Hi.", "--voice", voice.folder, "--convert", "model", "-o", "a.wav")
    shutil.copy(BUILT_IN_FILE, "model")
    train = ("vc", "train", "--source", target, "--target", corpus, "-o", "model")
    errors = unisel(*train, "--force")[2]
    assert "replaced the conversion model" in errors
    assert "trained from the recordings in them" in unisel(*say)[2]
    other = next(corpus.glob("wav/*"))
    assert "does not sound like" in unisel("vc", "convert", "model", other, "-o", "a.wav")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --source them --target them/a.WAV -o new", "at least 5 s are needed"),
        ("train --source them --target nowhere -o new", "no folder nowhere"),
        ("train --source them --target empty -o new", "empty has no audio"),
        ("train --source them --target them -o them/b.ogg", "is not replaced"),
        ("train --source them --target them -o no/new", "no folder no"),
        ("train --source them --target them --name john", "built-in"),
        ("train --source them --target them --name ../up", "no name"),
        ("train --source them --target them -o new --context 5", "even number"),
        ("convert them/b.ogg them/a.WAV -o new.wav", "not a conversion model"),
        ("convert john missing.wav -o new.wav", "cannot read missing.wav"),
        ("convert john them/broken.wav -o new.wav", "cannot be read as audio"),
        ("remove john", "built-in"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(unisel, target, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    soundfile.write("them/a.WAV", *soundfile.read("them/a.WAV", 100_000))
    before = {path: path.stat().st_size for path in tmp_path.rglob("*")}
    code, _, errors = unisel("vc", *arguments.split())
    assert code == 1
    assert cause in errors.splitlines()[-1]
    assert {path: path.stat().st_size for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("rate", [8000, 48_000])
def test_less_than_a_frame_passes_through_a_converter(rate):
    converter, sample = Converter(open_model("john")), np.array([0.5], np.float32)
    assert not converter.is_stranger(sample, rate)
    assert converter.convert(sample, rate).tolist() == [0.5]
    assert not track_pitch(sample, rate).any()


@pytest.mark.parametrize("has_record", [True, False])
def test_a_model_is_replaced_only_from_the_same_recordings(
    unisel, target, corpus, new_home, tmp_path, has_record
):
    def train(source, them, *options):
        quick = ("--mixtures", 1, "--context", 0, *options)
        return unisel("vc", "train", "--source", source, "--target", them, "--name", "m", *quick)

    other = shutil.copytree(target, tmp_path / "other")  # another speaker, under the same names
    for path in (other / "a.WAV", other / "é.flac", other / "day 2/a.mp3"):
        audio, rate = soundfile.read(path)
        soundfile.write(path, soxr.resample(audio, 10, 9), rate)
    assert train(corpus, target)[0] == 0
    file = CONVERSIONS.path_of("m")
    if not has_record:  # as release 0.2.0 wrote it
        file.write_bytes(open_model("m").to_bytes())
    before = file.read_bytes()
    namesake = shutil.copytree(other, tmp_path / "elsewhere" / corpus.name)
    for source, them in ((corpus, other), (other, target), (namesake, target)):
        code, _, errors = train(source, them)
        assert (code, file.read_bytes()) == (1, before)
        assert "--force" in errors

    assert train(corpus, target, "--likeness", 0.5)[0] == 0
    shutil.copy(next(corpus.glob("wav/*")), tmp_path / target / "more.wav")
    assert train(corpus, target)[0] == 0
    assert train(corpus, other, "--force")[0] == 0


@pytest.mark.parametrize("damage", ["record", "version"])
def test_a_damaged_model_is_not_replaced_and_gets_a_message(unisel, target, tmp_path, damage):
    path = tmp_path / "model"
    path.write_bytes(replace(open_model("john"), source="the recordings in them").to_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        record = zipfile.ZipInfo("recordings.json")
        record.extract_version = 99 if damage == "version" else 20
        archive.writestr(record, "[" * 1_000_000)
    before = path.read_bytes()
    code, _, errors = unisel("vc", "train", "--source", target, "--target", target, "-o", path)
    assert (code, path.read_bytes()) == (1, before)
    assert ("is not replaced" if damage == "version" else "--force") in errors
