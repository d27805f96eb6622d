import numpy as np
import pytest
import scipy.signal


@pytest.fixture(scope="session")
def vowel():
    """Make pulses at a pitch, through resonances at some formants."""

    def make(hertz, formants=(700, 1800), rate=16_000, seconds=1.0):
        phases = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate
        audio = sum(np.cos(n * phases) for n in range(1, int(rate / 2 / hertz)))
        for formant in formants:
            pole = np.exp((-np.pi * 150 + 2j * np.pi * formant) / rate)
            audio = scipy.signal.lfilter([1], np.poly([pole, pole.conjugate()]).real, audio)
        return (0.5 * audio / np.abs(audio).max()).astype(np.float32)

    return make
