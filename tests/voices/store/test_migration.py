import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from costs.common.errors import UniselError
from voices.builder import build_voice
from voices.catalogue import describe
from voices.store.voice import Voice

ROOT = Path(__file__).parents[3]


@pytest.fixture
def old(tmp_path):
    """A voice of format 1."""
    return shutil.copytree(ROOT / "tests/released/0.1.0/voice", tmp_path / "old")


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def titles_while_opening(folder):
    titles = []
    Voice.open(folder, lambda steps, title, total: titles.append(title) or steps)
    return titles


def edit_manifest(folder, change):
    manifest = json.loads((folder / "voice.json").read_text())
    change(manifest)
    (folder / "voice.json").write_text(json.dumps(manifest))


def test_an_old_voice_is_derived_once_with_progress_and_is_not_touched(old):
    before = contents(old)
    assert "updating the voice" in titles_while_opening(old)
    assert titles_while_opening(old) == []
    assert contents(old) == before
    assert Voice.open(old).folder == old


def test_an_interrupted_update_is_done_again(old):
    def interrupt(steps, title, total):
        if "learning" in title:
            raise KeyboardInterrupt
        return steps

    with pytest.raises(KeyboardInterrupt):
        Voice.open(old, interrupt)
    assert "updating the voice" in titles_while_opening(old)


def test_describing_an_old_voice_derives_nothing(old, monkeypatch):
    monkeypatch.delattr("voices.store.voice._derive_again")
    edit_manifest(old, lambda manifest: manifest["summary"].update(left_out={"x": "it is silent"}))
    summary = describe(old)
    assert (summary.recordings, summary.left_out) == (4, {"x": "it is silent"})


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["phones"].reverse(),
        lambda manifest: manifest["features"].pop(),
        lambda manifest: manifest["word_classes"].pop("the"),
        lambda manifest: manifest["measures"].reverse(),
        lambda manifest: manifest.update(analysis_revision=0),
    ],
)
def test_any_other_schema_gives_what_a_new_build_would(corpus, tmp_path, change):
    build_voice(corpus, folder := tmp_path / "voice", jobs=1)
    assert titles_while_opening(folder) == []
    built = Voice.open(shutil.copytree(folder, tmp_path / "built"))
    edit_manifest(folder, change)
    assert titles_while_opening(folder)
    again = Voice.open(folder)
    assert (again.identity, again.summary) == (built.identity, built.summary)
    for name in ("f0", "unit_starts", "contexts", "measures"):
        assert np.array_equal(getattr(again, name), getattr(built, name))
    assert np.array_equal(again.model.predict(again.contexts), built.model.predict(built.contexts))


def test_swapping_two_phones_in_the_code_swaps_none_in_a_voice(corpus, tmp_path):
    build_voice(corpus, tmp_path / "voice", jobs=1)
    source = (ROOT / "voices/language/english/phones.py").read_text()
    swapped = source.replace("M m lips, N n ridge", "N n ridge, M m lips")
    assert swapped != source
    program = f"""
import pathlib, sys, types
phones = sys.modules["voices.language.english.phones"] = types.ModuleType("phones")
exec({swapped!r}, vars(phones))
from voices.store.voice import Voice
print(*(phones.PHONES[i].name for i in Voice.open(pathlib.Path(sys.argv[1])).phone_ids))
"""
    command = [sys.executable, "-c", program, tmp_path / "voice"]
    found = subprocess.check_output(command, text=True, cwd=ROOT).split()
    recordings = Voice.open(tmp_path / "voice").recordings()
    said = [phone for r in recordings for word in r.words for phone in word.phones]
    assert [p for p in found if p in ("M", "N")] == [p for p in said if p in ("M", "N")] != []


def test_a_damaged_old_voice_is_refused(old):
    (old / "audio.npy").write_bytes((old / "audio.npy").read_bytes()[:-1] + b"~")
    with pytest.raises(UniselError, match=r"audio\.npy has been altered"):
        Voice.open(old)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda fields: fields["ends"].reverse(),
        lambda fields: fields["ends"].pop(1),
        lambda fields: fields.update(ends=[float(end) for end in fields["ends"]]),
        lambda fields: fields["words"][1].__setitem__(1, "XX AY1"),
        lambda fields: fields["words"][-1].__setitem__(0, "word"),
    ],
)
def test_alignments_are_checked_before_anything_is_derived_from_them(old, spoil):
    first, *others = (old / "alignments.jsonl").read_text().splitlines()
    spoil(fields := json.loads(first))
    (old / "alignments.jsonl").write_bytes(
        data := "\n".join([json.dumps(fields), *others]).encode()
    )
    signed = {"alignments.jsonl": hashlib.sha256(data).hexdigest()}
    edit_manifest(old, lambda manifest: manifest["files"].update(signed))
    with pytest.raises(UniselError, match="damaged"):
        Voice.open(old)


def test_a_voice_of_an_unknown_language_is_refused(voice_copy):
    edit_manifest(voice_copy, lambda manifest: manifest.update(language="unheard:tlh"))
    with pytest.raises(UniselError, match="speaks 'unheard:tlh'"):
        Voice.open(voice_copy)


def test_a_build_replaces_an_old_voice(old, corpus):
    (old / "COPYING").write_text("Free to use.")
    build_voice(corpus, old, jobs=1, replace=True)
    assert titles_while_opening(old) == []
    assert (old / "COPYING").read_text() == "Free to use."
