"""A trained conversion, and its file: a zip of float32 .npy arrays and a JSON manifest."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
from numpy.lib.format import read_array

from costs.common.arrays import Array
from costs.common.formats import Damage, Format, field, parsing, require
from costs.common.zips import open_zip, read_member
from costs.pitch import FULL_RANGE
from vc.cepstra import ORDER
from vc.pitch import Pitch
from vc.regression import Mixture, Regression

FORMAT = Format(
    "conversion",
    version=1,
    if_damaged="{name} is not a conversion model, or is damaged ({cause}):"
    " `unisel vc train` makes one",
)
_MANIFEST = "model.json"
_ARRAYS = ("whiteners", "constants", "standardiser", "base", "corrections", "shift")
LARGEST_MEMBER = 4_000_000  # bytes; with the most mixtures, the largest has 273,000
_LARGEST_VALUE = 1e6


class Facts(NamedTuple):
    """How a model was trained."""

    source_seconds: float
    target_seconds: float
    warp: float  # the factor on the formants from which training started
    context: int  # the paper's T
    mixtures: int
    paper: bool
    source_fit: float  # the median log density of the source's frames


@dataclass(frozen=True)
class Model:
    """What `train` learns and a `Converter` applies. Printing it describes it.

    It maps (frames, 41) mel-cepstra of the source to those of the target, and knows each
    speaker's pitch. `to_bytes` and `read` save and load it.

    >>> from synth.conversions import open_model
    >>> model = Model.read(io.BytesIO(open_model("john").to_bytes()), "a copy")
    >>> model.source, round(np.exp(model.target_pitch.mean), -1).item()  # Hz
    ('the voice lj', 110.0)
    """

    mapping: Regression
    shift: Array  # the target's mean less the warped source's
    source_pitch: Pitch
    target_pitch: Pitch
    facts: Facts
    costs: list[float]  # TC-INCA's joint cost after each iteration
    source: str = ""  # a label for people to read
    source_id: str = ""  # the source voice's identity, if the source was a voice

    def __str__(self) -> str:
        facts, source, target = self.facts, self.source_pitch, self.target_pitch
        return (
            f"source      {self.source}, {facts.source_seconds:.0f} s of speech\n"
            f"target      {facts.target_seconds:.0f} s of speech\n"
            f"pitch       {np.exp(source.mean):.0f} Hz ({source.lowest:.0f} to"
            f" {source.highest:.0f}) becomes {np.exp(target.mean):.0f} Hz ({target.lowest:.0f} to"
            f" {target.highest:.0f})\n"
            f"formants    times {facts.warp:.2f} at the start\n"
            f"TC-INCA     T = {facts.context}, {facts.mixtures} mixtures"
            f"{', as in the paper' if facts.paper else ''}\n"
            f"joint cost  {' '.join(f'{cost:.3f}' for cost in self.costs)}"
        )

    def to_bytes(self) -> bytes:
        manifest = FORMAT.header()
        manifest |= {"source": self.source, "source_id": self.source_id, "costs": self.costs}
        for name in ("source_pitch", "target_pitch", "facts"):
            manifest[name] = getattr(self, name)._asdict()
        arrays = vars(self.mapping) | vars(self.mapping.mixture) | {"shift": self.shift}
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest, indent=1))
            for name in _ARRAYS:
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, arrays[name].astype(np.float32), allow_pickle=False)
        return buffer.getvalue()

    @staticmethod
    def is_in(path: Path) -> bool:
        """Is this file meant as a model, of whatever version?"""
        with suppress(Damage), path.open("rb") as file, open_zip(file) as archive:
            return {_MANIFEST, f"{_ARRAYS[0]}.npy"} <= set(archive.namelist())
        return False

    @classmethod
    def read(cls, file: BinaryIO, name: str) -> Self:
        """Read and check what `to_bytes` gave. `name` is for messages."""
        with FORMAT.reading(name), open_zip(file) as archive:
            text = read_member(archive, _MANIFEST, LARGEST_MEMBER)
            with parsing():
                manifest = json.loads(text)
            FORMAT.check_header(manifest, name)
            arrays = {member: _read_array(archive, member) for member in _ARRAYS}
            facts = field(manifest, "facts", dict)
            return cls(
                _checked_mapping(arrays),
                arrays["shift"],
                _checked_pitch(field(manifest, "source_pitch", dict)),
                _checked_pitch(field(manifest, "target_pitch", dict)),
                Facts(*(field(facts, *typed) for typed in Facts.__annotations__.items())),
                field(manifest, "costs", list[float]),
                "".join(filter(str.isprintable, field(manifest, "source", str))),
                field(manifest, "source_id", str),
            )


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    data = read_member(archive, f"{name}.npy", LARGEST_MEMBER)
    with parsing():
        return read_array(io.BytesIO(data))


def _checked_mapping(arrays: dict[str, Array]) -> Regression:
    require(arrays["whiteners"].ndim == 3, "whiteners has the wrong shape")
    components, _, modelled = arrays["whiteners"].shape  # the GMM sees only the first cepstra
    cepstra = ORDER + 1
    shapes = {
        "whiteners": (components, modelled + 1, modelled),
        "constants": (components,),
        "standardiser": (2, modelled),
        "base": (cepstra + 1, cepstra),
        "corrections": (components * (modelled + 1), cepstra),
        "shift": (cepstra,),
    }
    for name, array in arrays.items():
        fits = array.shape == shapes[name] and array.dtype == np.float32 and modelled <= cepstra
        if not (fits and array.size and np.all(np.abs(array) < _LARGEST_VALUE)):
            raise Damage(f"{name} has the wrong shape or values")
    _, deviations = arrays["standardiser"]
    if np.any(deviations < 1 / _LARGEST_VALUE / 2):
        raise Damage("a deviation is not positive")
    mixture = Mixture(arrays["whiteners"], arrays["constants"], arrays["standardiser"])
    return Regression(mixture, arrays["base"], arrays["corrections"])


def _checked_pitch(fields: dict[str, Any]) -> Pitch:
    pitch = Pitch(*(field(fields, name, float) for name in Pitch._fields))
    audible = np.log(FULL_RANGE[0] / 2) < pitch.mean < np.log(2 * FULL_RANGE[1])
    if not (audible and 0.001 < pitch.deviation < 2 and 0 < pitch.lowest < pitch.highest < np.inf):
        raise Damage("its pitch is no person's")
    return pitch
