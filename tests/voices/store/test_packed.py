import json

import numpy as np
import pytest

from costs.progress import silent
from synth import Synthesizer
from voices.catalogue import BUILT_IN_FOLDER
from voices.store import packed
from voices.store.built_in import packed_model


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


def test_the_built_in_model_is_up_to_date():
    assert packed_model(BUILT_IN_FOLDER, packed.built_in_inventory()), (
        "run python -m recipes.built_in_voice --model-only"
    )
