"""What users stored with release 0.2.0 must open, whole, in every later one.

The folder 0.2.0 was written by commit 870a0ed and must never change. The recorder took `takes` from
the built-in voice's synthetic speech. `voice` was built from them, with hidden layers of 32 to keep
it small, and exported as `shared.voice`. A script clicked through the page's blind test to make the
sheet, so its answers are nobody's opinion.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from fastapi.testclient import TestClient

from costs.audio.samples import to_float
from synth import Synthesizer
from synth.apps.server.recorder import recorder_app
from voices.catalogue import VOICES, open_voice

TEXTS = {"take_0002": "Bye for now!", "take_0003": "See you soon.", "take_0004": "Mind the gap."}
SKIPPED = "What a mess!"
LICENCE = "Synthetic speech, for tests.\n"


@pytest.fixture
def stored(tmp_path, new_home):
    return shutil.copytree(Path(__file__).parent / "0.2.0", tmp_path / "data")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_has_the_alignments(voice, stored):
    lines = (stored / "voice" / "alignments.jsonl").read_text().splitlines()
    assert {recording.name: recording.text for recording in voice.recordings()} == TEXTS
    for recording, fields in zip(voice.recordings(), map(json.loads, lines), strict=True):
        words = [[word.text, " ".join(word.phones), word.punctuation] for word in recording.words]
        assert (words, recording.ends) == (fields["words"], fields["ends"])


def assert_says_each_sound_with_a_recording_of_it(voice):
    tts = Synthesizer(voice)
    recordings = {recording.name: recording for recording in tts.voice.recordings()}
    speech = tts.synthesize("Buy my new map.")
    assert [word.text for word in speech.words] == ["buy", "my", "new", "map"]
    assert speech.audio.std() > 0.01
    for unit in speech.units:
        source = recordings[unit.recording]
        phones = [phone for word in source.words for phone in word.phones]
        middle = (unit.source_start + unit.source_end) / 2 * tts.sample_rate
        assert phones[np.searchsorted(source.ends, middle)][:2] == unit.phone[:2]


def test_the_voice_is_whole_and_speaks(stored):
    before = contents(stored)
    assert_has_the_alignments(voice := open_voice(stored / "voice"), stored)
    audio = np.concatenate([recording.audio for recording in voice.recordings()])
    assert np.array_equal(audio, np.load(stored / "voice" / "audio.npy"))
    assert_says_each_sound_with_a_recording_of_it(stored / "voice")
    assert contents(stored) == before


def test_the_exported_voice_installs_whole_and_speaks(stored, unisel):
    assert unisel("voice", "install", stored / "shared.voice")[0] == 0
    assert_has_the_alignments(voice := open_voice("voice"), stored)
    assert (VOICES.path_of("voice") / "LICENSE").read_text() == LICENCE
    original = np.load(stored / "voice" / "audio.npy")
    assert np.corrcoef(voice.audio, original)[0, 1] > 0.9  # Opus is lossy
    assert voice.identity == open_voice(stored / "voice").identity  # so bans and conversions fit
    assert_says_each_sound_with_a_recording_of_it("voice")


def test_the_recorder_goes_on_from_where_it_was(stored):
    before = contents(folder := stored / "takes")
    with recorder_app(folder) as app:
        client = TestClient(app, "http://127.0.0.1:8001")
        standing = client.get("/record/standing").json()
        client.post("/record/skip", json={"text": standing["sentence"]})
        body = to_float(soundfile.read(folder / "take_0002.wav", dtype="int16")[0]).tobytes()
        query, pcm = {"text": TEXTS["take_0002"], "rate": 16_000}, {"Content-Type": "audio/pcm"}
        take = client.post("/record/take", params=query, content=body, headers=pcm).json()
    assert (standing["recordings"], standing["seconds"]) == (3, pytest.approx(4.166, abs=0.001))
    assert standing["sentence"] not in (SKIPPED, *TEXTS.values())
    assert {*(folder / ".skipped").read_text().splitlines()} == {SKIPPED, standing["sentence"]}
    assert take["name"] == "take_0005"  # the unused take keeps its number
    now = {(path.name, data) for path, data in contents(folder).items()}
    assert now >= {(path.name, data) for path, data in before.items() if "take_" in path.name}


def test_the_takes_rebuild_their_voice_without_force(stored, unisel):
    assert unisel("voice", "build", stored / "takes", "-o", stored / "voice")[0] == 0
    recordings = open_voice(stored / "voice").recordings()
    assert {recording.name: recording.text for recording in recordings} == TEXTS


def test_every_answer_of_the_blind_test_counts(stored, unisel):
    report = unisel("costs", "compare", "--labels", stored / "blind-test.csv", "--json")[1]
    (result,) = json.loads(report)["preferences"]
    assert (result["a"], result["b"]) == ("overlap on voice", "euclidean on voice")
    assert [result[key] for key in ("prefer_a", "prefer_b", "neither", "listeners")] == [2, 1, 1, 1]
