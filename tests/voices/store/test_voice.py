import hashlib
import json
import os

import numpy as np
import pytest

from costs.common.errors import UniselError
from synth import Synthesizer
from voices.store.voice import Voice


def edit_manifest(folder, change):
    manifest = json.loads((folder / "voice.json").read_text())
    change(manifest)
    (folder / "voice.json").write_text(json.dumps(manifest))


def sign(folder, name):
    """Make the manifest vouch for a file, as a careless or hostile tool would."""
    checksum = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    edit_manifest(folder, lambda manifest: manifest["files"].update({name: checksum}))


def test_keeps_whole_recordings_with_their_alignments(voice, recordings):
    for stored, original in zip(voice.recordings(), recordings, strict=True):
        assert (stored.name, stored.text) == (original.name, original.text)
        assert [word.text for word in stored.words] == [word.text for word in original.words]
        assert stored.ends == original.ends
        assert np.corrcoef(stored.audio, original.audio)[0, 1] > 0.9999


def test_arrays_are_mapped_not_read(voice):
    assert isinstance(voice.audio.base, np.memmap)
    assert not voice.audio.flags.writeable


def test_any_file_that_is_missing_cut_or_altered_is_noticed(voice_copy):
    Voice.open(voice_copy)
    for path in sorted(voice_copy.iterdir()):
        whole = path.read_bytes()
        for damaged in (whole[: len(whole) // 2], b"", whole[:-1] + b"~", b"~" + whole[1:], None):
            path.unlink() if damaged is None else path.write_bytes(damaged)
            with pytest.raises(UniselError, match=r"damaged|not a voice"):
                Voice.open(voice_copy)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("unit_starts", lambda a: a * 2),
        ("unit_starts", lambda a: a[:-2]),
        ("unit_starts", lambda a: np.where(a == a[5], -9, a)),
        ("audio", lambda a: a[:-1]),
        ("contexts", lambda a: a + 50),
        ("contexts", lambda a: a * 0),
        ("measures", lambda a: a * np.nan),
        ("measures", lambda a: a.astype(np.float64)),
        ("measures", lambda a: a.astype(object)),
        ("model_means_layer0", lambda a: a[1:]),
        ("model_means_layer1", lambda a: a[:, 1:]),
        ("model_spread", lambda a: a * 0),
    ],
)
def test_nothing_out_of_range_reaches_a_kernel(voice_copy, name, change):
    np.save(voice_copy / f"{name}.npy", change(np.load(voice_copy / f"{name}.npy")))
    sign(voice_copy, f"{name}.npy")
    with pytest.raises(UniselError, match="damaged"):
        Voice.open(voice_copy)


def test_a_wild_model_within_the_limits_still_speaks(voice_copy):
    for path in voice_copy.glob("model_*layer*.npy"):
        np.save(path, np.full_like(np.load(path), 9999))
        sign(voice_copy, path.name)
    units = Synthesizer(voice_copy).synthesize("Hello.").units
    assert np.isfinite([unit.target_cost + unit.join_cost for unit in units]).all()


def test_alignments_are_checked_too(voice_copy):
    path = voice_copy / "alignments.jsonl"
    path.write_text(path.read_text().replace("AH0", "XX"))
    sign(voice_copy, path.name)
    with pytest.raises(UniselError, match="damaged"):
        Voice.open(voice_copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(version=99), "format 99.*upgrade unisel"),
        (lambda m: m["files"].update({"../other.npy": ""}), "outside the voice"),
        (lambda m: m["files"].pop("alignments.jsonl"), "damaged"),
        (lambda m: m["summary"].update(sample_rate=0), "damaged"),
        (lambda m: m["summary"].update(minutes="many"), "damaged"),
        (lambda m: m.pop("recordings"), "'recordings' is missing"),
    ],
)
def test_a_bad_manifest_names_the_cause(voice_copy, change, cause):
    edit_manifest(voice_copy, change)
    with pytest.raises(UniselError, match=cause):
        Voice.open(voice_copy)


def test_the_full_check_runs_once_per_size_and_date(voice_copy, monkeypatch):
    checks = []
    monkeypatch.setattr(
        "voices.store.checks.check_files", lambda *arguments: checks.append(arguments)
    )
    Voice.open(voice_copy)
    Voice.open(voice_copy)
    assert len(checks) == 1
    os.utime(voice_copy / "audio.npy", (0, 0))
    Voice.open(voice_copy)
    assert len(checks) == 2
