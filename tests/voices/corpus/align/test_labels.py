import librosa
import numpy as np
import pytest
import textgrid
from hypothesis import given
from hypothesis import strategies as st

from costs.common.errors import UniselError
from voices.corpus.align.labels import read_labels, warp
from voices.language import find_language, read

WORDS = next(read("The record."))  # DH AH0, and R + vowel + K + vowel (+ R) + D
LAB = "#\n.1 125 pau\n.2 125 dh\n.3 125 ax\n.4 125 r\n.5 125 eh\n.6 125 k\n.7 125 er\n.8 125 d\n"
EXPECTED = [("PAU", -1), ("DH", 0), ("AH0", 0), *((p, 1) for p in "R EH1 K ER0 D".split())]


def labelled(path, duration=1.0):
    return [
        (segment.phone, segment.word)
        for segment in read_labels(path, WORDS, find_language("en"), duration)
    ]


@pytest.mark.parametrize(
    "text",
    [
        LAB,
        LAB.upper(),
        LAB.replace("\n", "\r\n\r\n"),
        LAB.replace(" ", "\t"),
        "\ufeffseparator ;\nnfields 1\n" + LAB,
        LAB.removeprefix("#\n").replace("pau", "sil"),
    ],
)
def test_labels_keep_their_phones_and_gain_words_and_stress(tmp_path, text):
    (path := tmp_path / "a.lab").write_bytes(text.encode())
    assert labelled(path) == EXPECTED


def test_a_textgrid_gives_the_same(tmp_path):
    grid, tier = textgrid.TextGrid(maxTime=1), textgrid.IntervalTier("phones", maxTime=0.8)
    for i, (phone, _) in enumerate(EXPECTED[1:], start=1):
        tier.add(i / 10, (i + 1) / 10, phone)
    words = textgrid.IntervalTier("words", maxTime=1)
    words.add(0.1, 0.8, "the record")
    grid.extend([words, tier])
    grid.write(str(path := tmp_path / "a.TextGrid"))
    assert labelled(path) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.lab", LAB.replace("eh", "ɛ"), "'ɛ', but labels must be"),
        ("a.lab", LAB.replace(".5", ".1"), "do not rise"),
        ("a.lab", LAB.replace(".5", "nan"), "do not rise"),
        ("a.lab", LAB.replace(".8", "8"), "the audio ends at 1.00 s"),
        ("a.lab", LAB + "the end\n", "line 10"),
        ("a.lab", "#\n.5 125 pau\n", "no phones"),
        ("a.lab", "#\n.1 1 m\n.2 1 uw\n.3 1 n\n", "do not match its transcript"),
        ("a.TextGrid", "not a grid", "cannot be read as a TextGrid"),
        ("a.TextGrid", "", "cannot be read as a TextGrid"),
    ],
)
def test_bad_labels_name_the_cause(tmp_path, name, text, cause):
    (path := tmp_path / name).write_bytes(text.encode())
    with pytest.raises(UniselError, match=cause):
        labelled(path)


@given(st.integers(0, 2**32), st.integers(1, 12), st.integers(1, 12))
def test_the_warp_is_librosas_even_among_ties(seed, rows, columns):
    differences = np.random.default_rng(seed).integers(0, 5, (rows, columns)) * 0.1
    totals, path = librosa.sequence.dtw(C=differences, weights_add=np.array([0, 0.2, 0.2]))
    assert warp(differences, 0.2) == (totals[-1, -1], list(map(tuple, path[::-1].tolist())))
