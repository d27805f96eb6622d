"""What users stored with a release must open, whole, in every later one.

The folder 0.1.0 was written by commit c9cca2d and must never change. Its voice is four sentences
of the built-in voice's synthetic speech, with hidden layers of 32 to keep it small. Its conversion
was trained from that voice towards john.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from costs.pitch import track_pitch
from synth import Synthesizer
from synth.conversions import open_model
from synth.evaluation.listening import read_answers

TEXTS = [
    "My name is Nina.",
    "Many men saw the moon, then slept.",
    "Is the shop open?",
    "A quick dog barked at five sheep.",
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path_factory.mktemp("old") / "data")


def median_pitch(speech):
    f0 = track_pitch(speech.audio, speech.sample_rate)
    return np.median(f0[f0 > 0])


def test_the_voice_has_every_recording_transcript_and_alignment(stored):
    recordings = Synthesizer(stored / "voice").voice.recordings()
    lines = (stored / "voice" / "alignments.jsonl").read_text().splitlines()
    assert [recording.text for recording in recordings] == TEXTS
    for recording, fields in zip(recordings, map(json.loads, lines), strict=True):
        words = [[word.text, " ".join(word.phones), word.punctuation] for word in recording.words]
        assert (recording.name, words) == (fields["name"], fields["words"])
        assert recording.ends == fields["ends"]
    audio = np.concatenate([recording.audio for recording in recordings])
    assert np.array_equal(audio, np.load(stored / "voice" / "audio.npy"))


def test_the_voice_says_each_sound_with_a_recording_of_it(stored):
    tts = Synthesizer(stored / "voice")
    recordings = {recording.name: recording for recording in tts.voice.recordings()}
    speech = tts.synthesize("Nine mean men.")
    assert [word.text for word in speech.words] == ["nine", "mean", "men"]
    for unit in speech.units:
        source = recordings[unit.recording]
        phones = [phone for word in source.words for phone in word.phones]
        middle = (unit.source_start + unit.source_end) / 2 * tts.sample_rate
        assert phones[np.searchsorted(source.ends, middle)][:2] == unit.phone[:2]


def test_the_conversion_is_whole_and_still_fits_its_voice(stored, caplog):
    model = open_model(stored / "conversion.vc")
    assert (model.facts.context, model.facts.mixtures) == (8, 3)
    assert model.costs == pytest.approx([1.583, 1.540, 1.532, 1.527, 1.523, 1.521], abs=1e-3)
    speech = Synthesizer(stored / "voice", convert=stored / "conversion.vc").synthesize(TEXTS[1])
    assert median_pitch(speech) == pytest.approx(103, abs=15)
    assert "trained from" not in caplog.text


def test_a_ban_still_names_its_unit(stored):
    def uses_the_unit(**options):
        units = Synthesizer(stored / "voice", **options).synthesize(TEXTS[1]).units
        return any(u.recording == "take_1" and u.source_start <= 0.15 < u.source_end for u in units)

    assert uses_the_unit()
    assert not uses_the_unit(bans=stored / "bans.txt")


def test_an_answer_sheet_still_names_its_joins(stored):
    joins = read_answers(Synthesizer(stored / "voice").voice, [stored / "answers.csv"])
    # The IY of "Nina" is the voice's phone 9, and that of "many" its phone 17.
    assert [column.tolist() for column in joins] == [[9, 17], [17, 9], [False, True]]
