import numpy as np
import pytest
import soxr

from voices.corpus.screen.quality import faults_of

RATE = 24_000
SPOILERS = {
    "clipped": lambda audio: (4 * audio / abs(audio).max()).clip(-1, 1) / 2,
    "noisy": lambda audio: audio + np.random.default_rng(0).normal(0, audio.std() / 5, len(audio)),
    "narrow": lambda audio: soxr.resample(soxr.resample(audio, RATE, 8000), 8000, RATE),
    "quiet": lambda audio: audio / 100,
    "silent": lambda audio: audio[:0],
}


def test_good_takes_have_no_faults(recordings):
    assert not any(faults_of(r.audio / 32768, RATE) for r in recordings)


def test_long_silences_are_no_fault(recordings):
    assert faults_of(np.pad(recordings[0].audio / 32768, 30 * RATE), RATE) == []


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_spoiled_take_is_given_its_own_fault_and_no_other(recordings, fault):
    for recording in recordings[:8]:
        (found,) = faults_of(SPOILERS[fault](recording.audio / 32768), RATE)
        assert fault in found
