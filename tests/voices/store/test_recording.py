import numpy as np

from voices.language import read
from voices.store.packed import built_in_inventory
from voices.store.recording import Recording, Segment
from voices.store.units import MEASURE, measure_units

WORDS = next(read("A tea."))


def recording(*segments, audio=None, rate=1000):
    audio = np.ones(rate, np.int16) if audio is None else audio
    return Recording.from_segments(
        "name", "A tea.", WORDS, [Segment(*s) for s in segments], audio, rate
    )


def test_doubled_pauses_merge_and_a_brief_one_is_a_closure():
    found = recording(
        ("PAU", 0.1),
        ("PAU", 0.2),
        ("AH0", 0.3, 0),
        ("PAU", 0.33),
        ("T", 0.4, 1),
        ("IY1", 0.6, 1),
        ("PAU", 0.9),
    )
    assert [word.text for word in found.words] == ["", "a", "tea", ""]
    assert found.ends == [200, 300, 400, 600, 1000]


def test_speech_at_the_very_ends_gets_silence_around_it():
    found = recording(("AH0", 0.3, 0), ("PAU", 0.5), ("T", 0.6, 1), ("IY1", 1.0, 1))
    assert [word.text for word in found.words] == ["", "a", "", "tea", ""]
    assert found.ends == [100, 400, 600, 700, 1100, 1200]
    assert found.audio.tolist() == [0] * 100 + [1] * 1000 + [0] * 100


def test_a_stop_is_cut_in_its_closure_and_units_are_measured():
    time = np.arange(16_000) / 16_000
    sounding = ((time > 0.2) & (time < 0.41)) | ((time > 0.45) & (time < 0.8))
    audio = (3277 * np.sin(2 * np.pi * 200 * time) * sounding).astype(np.int16)
    segments = ("PAU", 0.2), ("AH0", 0.4, 0), ("T", 0.55, 1), ("IY1", 0.8, 1), ("PAU", 1)
    ends, measures, _ = measure_units(
        recording(*segments, audio=audio, rate=16_000), 16_000, built_in_inventory()
    )
    assert 0.41 < ends[4] / 16_000 < 0.45
    assert ends[1::2].tolist() == [3200, 6400, 8800, 12_800, 16_000]
    vowel = measures[6]
    assert abs(2 ** vowel[MEASURE["mean_pitch"]] - 200) < 1
    assert abs(vowel[MEASURE["mean_energy"]] + 23) < 0.1
    assert abs(2 ** vowel[MEASURE["duration"]] - (ends[6] - ends[5]) / 16_000) < 1e-4
