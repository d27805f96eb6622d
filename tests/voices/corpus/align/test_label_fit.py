import numpy as np
import pytest

from costs.audio.samples import to_float
from costs.common.errors import UniselError
from voices.corpus.align.label_fit import check_fit
from voices.language import find_language
from voices.language.utterance import phones_of
from voices.store.recording import Segment

RATE = 24_000


def fault(recording, audio=None, shift=0.0, stretch=1.0):
    ends = np.array(recording.ends) / RATE * stretch + shift
    segments = list(map(Segment, phones_of(recording.words), ends, strict=True))
    try:
        check_fit(
            segments,
            to_float(recording.audio) if audio is None else audio,
            RATE,
            find_language("en"),
        )
    except UniselError as error:
        return str(error)
    return ""


def test_good_labels_fit_even_in_noise(recordings):
    random = np.random.default_rng(0)
    for recording in recordings:
        noise = random.normal(0, 0.01, len(recording.audio)).astype(np.float32)
        assert fault(recording) == fault(recording, to_float(recording.audio) + noise) == ""


@pytest.mark.parametrize(("shift", "way"), [(-0.3, "early"), (-0.07, "early"), (0.1, "late")])
def test_a_shift_is_measured(recordings, shift, way):
    for recording in recordings[:20]:
        padded = np.pad(to_float(recording.audio), RATE // 2)
        *_, milliseconds, _, _, found_way = fault(recording, padded, 0.5 + shift).split()
        assert (int(milliseconds), found_way) == (pytest.approx(1000 * abs(shift), abs=20), way)


def test_labels_that_are_far_off_stretched_or_anothers_do_not_fit(recordings):
    for recording, other in zip(recordings[:20], recordings[20:], strict=False):
        assert fault(recording, shift=0.9)
        assert fault(recording, stretch=22_050 / 24_000)
        assert fault(recording, to_float(other.audio), stretch=other.ends[-1] / recording.ends[-1])
