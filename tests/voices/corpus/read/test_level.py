import numpy as np
import pytest

from costs.audio.samples import to_float
from costs.common.errors import UniselError
from voices.corpus.read.level import levelled

RATE = 24_000


def test_a_clean_recording_is_only_scaled(recordings):
    for recording in recordings:
        audio = to_float(recording.audio) / 10
        audio -= audio.mean()
        found = levelled(audio, RATE)
        assert found == pytest.approx(audio * (found.std() / audio.std()), abs=1e-5)


@pytest.mark.parametrize("samples", [1, 50, 700])
@pytest.mark.parametrize("places", [[0], [0.5], [0.02, 0.4, 0.95]])
def test_clicks_do_not_hold_the_speech_down(recordings, samples, places):
    quiet = to_float(recordings[0].audio) / 20
    clicked, clean = quiet.copy(), np.ones(len(quiet), bool)
    for start in (round(place * len(quiet)) for place in places):
        clicked[start : start + samples] = 0.99 * np.cos(np.arange(samples))
        clean[start : start + samples] = False
    found, right = levelled(clicked, RATE), levelled(quiet, RATE)
    assert 20 * np.log10(found[clean].std() / right[clean].std()) == pytest.approx(0, abs=1)
    assert np.abs(found).max() < 1


@pytest.mark.parametrize("audio", [[], [0.5], [0.5, -0.5], np.eye(1, RATE, 99)[0]])
def test_a_click_alone_is_no_speech(audio):
    with pytest.raises(UniselError, match="silent"):
        levelled(np.array(audio, np.float32), RATE)
