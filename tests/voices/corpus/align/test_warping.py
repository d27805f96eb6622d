import librosa
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from voices.corpus.align.labels import warp


@given(st.integers(0, 2**32), st.integers(1, 12), st.integers(1, 12))
def test_the_path_is_librosas_even_among_ties(seed, rows, columns):
    differences = np.random.default_rng(seed).integers(0, 5, (rows, columns)) * 0.1
    totals, path = librosa.sequence.dtw(C=differences, weights_add=np.array([0, 0.2, 0.2]))
    assert warp(differences, 0.2) == (totals[-1, -1], list(map(tuple, path[::-1].tolist())))
