"""A built-in voice's cuts, measures and pitch, which ship with it so that it unpacks sooner."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.formats import parsing
from voices.store.units import MEASURES, MeasuredUnits

_FEWEST_STEPS = 64  # in a measure's standard deviation; the search itself uses 24
_STARTS, _ENDS = ([name.startswith(where) for name in MEASURES] for where in ("start_", "end_"))


def save_measured(path: Path, recordings: Sequence[MeasuredUnits]) -> None:
    """Store all the recordings' units, with their measures rounded so that they pack small."""
    measures = np.concatenate([units.measures for units in recordings])
    spreads = measures.std(axis=0)
    spreads[_ENDS] = spreads[_STARTS]
    steps = 2 ** np.floor(np.log2(spreads / _FEWEST_STEPS))  # powers of 2 keep 0, 1/2 and 1 exact
    codes = np.rint(measures / steps).astype(np.int16)
    codes[:-1, _ENDS] -= codes[1:, _STARTS]  # mostly 0, since a unit ends where the next starts
    lengths = np.concatenate([np.diff(units.ends, prepend=0) for units in recordings])
    np.savez_compressed(
        path,
        allow_pickle=False,
        steps=steps,
        codes=codes.T.copy(),
        lengths=lengths.astype(np.int32),
        f0=np.concatenate([units.f0 for units in recordings]).astype(np.float16),
        unit_counts=[len(units.ends) for units in recordings],
        frame_counts=[len(units.f0) for units in recordings],
    )


def load_measured(path: Path) -> list[MeasuredUnits]:
    with parsing(), np.load(path) as file:
        arrays = dict(file)
    codes = arrays["codes"].T.copy()
    codes[:-1, _ENDS] += codes[1:, _STARTS]
    measures = _by_recording(codes * arrays["steps"], arrays["unit_counts"])
    lengths = _by_recording(arrays["lengths"], arrays["unit_counts"])
    f0 = _by_recording(arrays["f0"].astype(np.float32), arrays["frame_counts"])
    ends = (each.cumsum(dtype=np.int64) for each in lengths)
    return list(map(MeasuredUnits, ends, measures, f0, strict=True))


def _by_recording(rows: Array, counts: Array) -> list[Array]:
    return np.split(rows, counts.cumsum()[:-1])
