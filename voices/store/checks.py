"""The full check of a stored voice. Compiled kernels do not check bounds, so this must.

Each function raises `Damage` if anything is amiss.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.files import checksum
from costs.common.formats import field, require
from costs.phones import PAUSE
from voices.language.context import COLUMN, FEATURES, feature_sizes
from voices.language.inventory import Inventory
from voices.language.utterance import PUNCTUATION, phones_of
from voices.store.manifest import MODEL_PREFIX
from voices.store.model.target_model import OUTPUTS, TargetModel
from voices.store.recording import Recording
from voices.store.units import HALVES, MEASURES

SAMPLE_RATES = range(8000, 96_001)
# Within these limits, the target model's float32 arithmetic cannot overflow.
_LARGEST_NUMBER = 1e4
_MOST_LAYERS = 3


def check_files(folder: Path, checksums: Mapping[str, str]) -> None:
    for name, expected in checksums.items():
        require(checksum(folder / name) == expected, f"{name} has been altered")


def check_sample_rate(rate: object) -> None:
    require(type(rate) is int and rate in SAMPLE_RATES, "its sample rate is out of range")


def check_audio(arrays: Mapping[str, Array], recordings: int) -> None:
    _check_array(arrays, "audio", np.int16)
    _check_array(arrays, "recording_starts", np.int64, (recordings + 1,))
    _check_times(arrays["recording_starts"], len(arrays["audio"]))


def check_recordings(recordings: list[Recording], names: list[str], inventory: Inventory) -> None:
    """Check all that deriving a voice relies on."""
    require([recording.name for recording in recordings] == names, "its names differ")
    has_speech = False
    for recording in recordings:
        words, phones = recording.words, phones_of(recording.words)
        require(
            all(w.phones and w.punctuation in PUNCTUATION for w in words),
            f"a word of {recording.name} is malformed",
        )
        unknown = sorted(name for name in set(phones) if not _is_phone(name, inventory))
        require(not unknown, f"this unisel has no phone {', '.join(unknown)}")
        paused = all(not word.text and word.phones == (PAUSE,) for word in (words[0], words[-1]))
        require(paused, f"{recording.name} lacks a pause at its start or end")
        starts = np.array([0, *recording.ends])
        timed = starts.shape == (len(phones) + 1,) and len(recording.audio)
        require(timed, f"{recording.name} lacks a time for each phone")
        _check_times(starts, len(recording.audio))
        has_speech |= set(phones) != {PAUSE}
    require(has_speech, "it has no speech")


def check_derived(
    arrays: Mapping[str, Array], recordings: list[Recording], inventory: Inventory
) -> None:
    """Check the arrays against today's schema, and against recordings that are already checked."""
    phone_ids = [inventory.phone_id(phone) for r in recordings for phone in phones_of(r.words)]
    units = HALVES * len(phone_ids)
    _check_array(arrays, "f0", np.float32)
    _check_array(arrays, "unit_starts", np.int64, (units + 1,))
    _check_array(arrays, "contexts", np.uint8, (len(phone_ids), len(FEATURES)))
    _check_array(arrays, "measures", np.float32, (units, len(MEASURES)))
    _check_times(arrays["unit_starts"], len(arrays["audio"]))
    require((arrays["contexts"] < feature_sizes(inventory)).all(), "a context is out of range")

    placed = zip(recordings, arrays["recording_starts"], strict=False)
    phone_ends = np.concatenate([start + np.array(r.ends) for r, start in placed])
    same_times = np.array_equal(phone_ends, arrays["unit_starts"][HALVES::HALVES])
    same_phones = np.array_equal(phone_ids, arrays["contexts"][:, COLUMN["phone"]])
    require(same_times and same_phones, "its alignments differ")
    checked_model(arrays, inventory)


def _is_phone(name: str, inventory: Inventory) -> bool:
    """In a language with no fixed phone set, a phone also counts if a similar one can stand in."""
    if name in inventory.phones.ids or inventory.language.phone_set:
        return name in inventory.phones.ids
    try:
        inventory.phone_id(name)
    except ValueError:
        return False
    return True


def _check_array(
    arrays: Mapping[str, Array], name: str, dtype: type, shape: tuple[int, ...] | None = None
) -> None:
    array = field(arrays, name, np.ndarray)
    shape = shape or (array.size,)
    right = array.dtype == dtype and array.shape == shape and array.flags.c_contiguous
    require(right and array.size, f"{name}.npy has the wrong type or shape")
    if dtype is np.float32:
        require((np.abs(array) < _LARGEST_NUMBER).all(), f"{name}.npy has a number out of range")


def _check_times(starts: Array, samples: int) -> None:
    spans_audio = starts[0] == 0 and starts[-1] == samples
    require(spans_audio and (starts[:-1] <= starts[1:]).all(), "its times are out of order")


def checked_model(arrays: Mapping[str, Array], inventory: Inventory) -> TargetModel:
    own = {name: array for name, array in arrays.items() if name.startswith(MODEL_PREFIX)}
    for name, array in own.items():
        right = array.dtype.kind == "f" and array.ndim == (2 if "layer" in name else 1)
        require(right and array.size, f"{name}.npy has the wrong type or shape")
    model = TargetModel.from_arrays(own, inventory, MODEL_PREFIX)
    for network in (model.means, model.log_variances):
        widths = [sum(feature_sizes(inventory)), *map(len, network.biases)]
        chained = [weights.shape for weights in network.weights] == list(pairwise(widths))
        right = chained and len(network.weights) <= _MOST_LAYERS and widths[-1] == OUTPUTS
        require(right, "its target model has the wrong shape")
    right = model.centre.shape == model.spread.shape == (len(MEASURES),)
    right &= all((np.abs(array) < _LARGEST_NUMBER).all() for array in model.to_arrays().values())
    right &= bool((model.spread > 1 / _LARGEST_NUMBER).all())
    require(right, "its target model is out of range")
    return model
