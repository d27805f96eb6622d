"""The full check of a stored voice. Compiled kernels do not check bounds, so this must."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from costs.phones import PHONE_IDS
from voices.files import checksum
from voices.language.context import FEATURES
from voices.language.utterance import PUNCTUATION, phones_of
from voices.store.target_model import INPUTS, OUTPUTS, TargetModel
from voices.store.units import MEASURES

if TYPE_CHECKING:
    from voices.store.voice import Voice

SAMPLE_RATES = range(8000, 96_001)


def check_voice(voice: "Voice", checksums: dict[str, str]) -> None:
    """Raise ValueError, TypeError or LookupError if anything is amiss."""
    for name, expected in checksums.items():
        _require(checksum(voice.folder / name) == expected, f"{name} has been altered")
    rate = voice.sample_rate
    _require(type(rate) is int and rate in SAMPLE_RATES, "its sample rate is out of range")
    str(voice.summary)  # fails on a field of the wrong type
    _check_arrays(voice)
    _check_model(voice.model)
    _check_alignments(voice)


def _check_arrays(voice: "Voice") -> None:
    phones = len(voice.contexts)
    for name, dtype, shape in (
        ("audio", np.int16, (voice.audio.size,)),
        ("f0", np.float32, (voice.f0.size,)),
        ("recording_starts", np.int64, (len(voice.names) + 1,)),
        ("unit_starts", np.int64, (2 * phones + 1,)),
        ("contexts", np.uint8, (phones, len(FEATURES))),
        ("measures", np.float32, (2 * phones, len(MEASURES))),
    ):
        array = getattr(voice, name)
        right = array.dtype == dtype and array.shape == shape and array.flags.c_contiguous
        _require(right and array.size, f"{name}.npy has the wrong type or shape")
        if dtype == np.float32:
            _require((np.abs(array) < 1e4).all(), f"{name}.npy has a number out of range")
    for starts in (voice.recording_starts, voice.unit_starts):
        spans_audio = starts[0] == 0 and starts[-1] == len(voice.audio)
        _require(spans_audio and (starts[:-1] <= starts[1:]).all(), "its times are out of order")
    _require((voice.contexts < list(FEATURES.values())).all(), "a context is out of range")
    _require(voice.contexts[:, 0].any() and not voice.contexts[0, 0], "it lacks speech or pauses")


def _check_model(model: TargetModel) -> None:
    for network in (model.means, model.log_variances):
        widths = [INPUTS, *map(len, network.biases)]
        chained = [weights.shape for weights in network.weights] == list(pairwise(widths))
        shallow = len(network.weights) <= 3  # more layers could overflow
        _require(
            chained and shallow and widths[-1] == OUTPUTS, "its target model has the wrong shape"
        )
    right = model.centre.shape == model.spread.shape == (len(MEASURES),)
    right &= all((np.abs(array) < 1e4).all() for array in model.to_arrays().values())
    _require(right and (model.spread > 1e-4).all(), "its target model is out of range")


def _check_alignments(voice: "Voice") -> None:
    recordings = voice.recordings()
    _require([str(recording.name) for recording in recordings] == voice.names, "its names differ")
    words = [word for recording in recordings for word in recording.words]
    whole = all(type(w.text) is str and w.phones and w.punctuation in PUNCTUATION for w in words)
    phones = [PHONE_IDS.get(phone) for phone in phones_of(words)]
    ends = [np.add(r.ends, at) for r, at in zip(recordings, voice.recording_starts, strict=False)]
    agree = np.array_equal(np.concatenate(ends), voice.unit_starts[2::2])
    _require(whole and agree and phones == voice.contexts[:, 0].tolist(), "its alignments differ")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
