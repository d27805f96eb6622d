import json

import numpy as np
import pytest
import soundfile

from costs.audio.samples import resample, to_float
from costs.common.progress import silent
from synth import Synthesizer
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDERS, SEED_FOLDER, packed_model
from voices.store.measured import load_measured
from voices.store.opus import decode_opus
from voices.store.units import measure_units


@pytest.fixture
def folder(tmp_path, recordings, monkeypatch):
    """Three recordings, packed in two parts."""
    monkeypatch.setattr(packed, "_PER_PART", 2)
    for name in ("packed", "scratch"):
        (tmp_path / name).mkdir()
    packed.pack_recordings(recordings[:3], 24_000, tmp_path / "packed", compression=0.5)
    packed.pack_model(tmp_path / "packed", "A tiny voice.", tmp_path / "scratch", silent)
    return tmp_path / "packed"


def unpack(folder):
    titles = []
    voice = packed.unpack(folder, lambda steps, title, total: titles.append(title) or steps)
    return voice, titles


def test_what_is_packed_unpacks_whole_and_speaks(folder, recordings):
    voice, titles = unpack(folder)
    assert titles == ["unpacking the voice"]
    assert voice.summary == packed.summary(folder)
    assert voice.summary.description == "A tiny voice."
    for found, original in zip(voice.recordings(), recordings[:3], strict=True):
        assert found.to_json() == original.to_json()
        assert np.corrcoef(found.audio, original.audio)[0, 1] > 0.95
    assert len(Synthesizer(voice.folder).synthesize("Hello there.").words) == 2
    assert unpack(folder)[1] == []


def test_a_model_of_another_schema_is_trained_again(folder):
    schema = json.loads((folder / "schema.json").read_text())
    schema["word_classes"]["thee"] = 1
    (folder / "schema.json").write_text(json.dumps(schema))
    assert "learning targets" in unpack(folder)[1]


def test_a_model_starts_from_the_seed_voices_unless_it_is_trained_from_scratch(folder, tmp_path):
    def likeness_to_seed():
        ours, seeds = (np.load(f / "model.npz")["means_layer1"] for f in (folder, SEED_FOLDER))
        return np.corrcoef(ours.ravel(), seeds.ravel())[0, 1]

    assert likeness_to_seed() > 0.9
    (tmp_path / "again").mkdir()
    packed.pack_model(folder, "", tmp_path / "again", silent, from_scratch=True)
    assert likeness_to_seed() < 0.9


each_built_in = pytest.mark.parametrize("built_in", BUILT_IN_FOLDERS, ids=lambda path: path.name)


@each_built_in
def test_a_built_in_model_is_up_to_date(built_in):
    assert packed_model(built_in, packed.built_in_inventory()), (
        f"run python -m recipes.built_in_voice {built_in.name} --model-only"
    )


@each_built_in
def test_a_built_in_voices_measures_are_those_of_its_recordings(built_in):
    recordings, rate = packed.read_part(built_in / "00.opus")
    shipped = load_measured(built_in / packed.MEASURED)[: len(recordings)]
    fresh = [measure_units(each, rate, packed.built_in_inventory()) for each in recordings]
    (ends, measures, f0), (fresh_ends, fresh_measures, fresh_f0) = (
        map(np.concatenate, zip(*units, strict=True)) for units in (shipped, fresh)
    )
    # Another processor's rounding may settle a rare tie the other way.
    assert (ends == fresh_ends).mean() > 0.995
    assert np.isclose(f0, fresh_f0, rtol=1e-3).mean() > 0.995
    assert (abs(measures - fresh_measures) < 0.01 * fresh_measures.std(axis=0)).mean() > 0.995


@pytest.mark.parametrize("rate", [8000, 12_000, 16_000, 24_000, 48_000])
def test_a_part_decodes_as_soundfile_would(tmp_path, recordings, rate):
    path, audio = tmp_path / "00.opus", resample(to_float(recordings[0].audio), 24_000, rate)
    soundfile.write(path, audio, rate, format="OGG", subtype="OPUS", compression_level=0.75)
    wanted, _ = soundfile.read(path, dtype="float32")
    found = decode_opus(path, rate, len(audio))
    assert (found - wanted).std() < 0.001 * wanted.std()
    with pytest.raises(ValueError, match="truncated"):
        decode_opus(path, rate, len(audio) + rate)
