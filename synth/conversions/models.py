"""Finding a conversion model, and making it ready for a voice."""

import math
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import vc
from costs.audio.samples import resample, to_float
from costs.common.arrays import Array
from costs.common.errors import log
from costs.common.files import PathLike, os_errors_as
from costs.common.progress import Progress
from costs.common.workers import in_threads
from costs.pitch import HOP_SECONDS
from synth.versions import remembered
from vc import cepstra
from vc.speaker import level_cepstra
from voices.catalogue import identity_of
from voices.installed import Installed
from voices.store.voice import Voice

BUILT_IN = "john"
BUILT_IN_FILE = Path(__file__).parents[1] / "data" / f"{BUILT_IN}.vc"
CONVERSIONS = Installed("conversion", (BUILT_IN_FILE,), suffix=".vc")
_HEARD_SECONDS = 12  # of a voice, to tell whether it is a model's source
_identity_of = remembered(identity_of)


def open_model(model: PathLike) -> vc.Model:
    """Read the model at a path, or else the one with that name."""
    name = os.fspath(model)
    with os_errors_as(f"cannot read the conversion {name}"):
        path = Path(model) if Path(model).is_file() else CONVERSIONS.path_of(name)
        with path.open("rb") as file:
            return vc.Model.read(file, name)


def remove_model(name: str) -> None:
    CONVERSIONS.place_for(name)  # refuses the built-in one
    with os_errors_as(f"cannot remove the conversion {name}"):
        CONVERSIONS.path_of(name).unlink()


def voice_label(name: str) -> str:
    """Return the `source` of a model that is trained from the voice with this name."""
    return f"the voice {name}"


def source_voice(source: str, source_id: str, voices: Mapping[str, Path]) -> Path | None:
    """Return which of the named voices a model with this `source` and `source_id` was trained from.

    That is the very voice under any name, or else one that was built again under its name.
    """
    if not source_id:  # it was trained from a folder of audio
        return None
    namesake = next((path for name, path in voices.items() if voice_label(name) == source), None)
    candidates = filter(None, [namesake, *voices.values()])
    return next((path for path in candidates if _identity_of(path) == source_id), namesake)


def converter_for(model: PathLike | vc.Model, voice: Voice) -> vc.Converter:
    """Open a model, with a warning if it was trained from another voice."""
    converter = vc.Converter(model if isinstance(model, vc.Model) else open_model(model))
    if source_id := converter.model.source_id:
        other = source_id != voice.identity
    else:
        start = to_float(voice.audio[: _HEARD_SECONDS * voice.sample_rate])
        other = converter.is_stranger(start, voice.sample_rate)
    if other:
        log.warning(
            "the conversion %s was trained from %s, not from this voice, and may sound poor:"
            " `unisel vc train --voice` makes one that fits",
            "model" if isinstance(model, vc.Model) else os.fspath(model),
            converter.model.source,
        )
    return converter


def voice_cepstra(voice: Voice, progress: Progress) -> Array:
    """Return the mel-cepstra of each frame of a voice's pitch track, analysed once and cached."""
    hop = HOP_SECONDS * voice.sample_rate

    def analyse(span: tuple[int, int]) -> Array:
        first, last = (math.ceil(sample / hop) for sample in span)
        audio = to_float(voice.audio[round(first * hop) : span[1]])
        low = resample(audio, voice.sample_rate, cepstra.RATE)
        return level_cepstra(low, voice.f0[first:last]).astype(np.float16)

    def make() -> dict[str, Array]:
        spans = list(voice.spans.values())
        parts = in_threads(analyse, spans, progress, "preparing to convert")
        return {"cepstra": np.concatenate(list(parts))}

    return voice.derived("cepstra", make, code=[cepstra.__file__])["cepstra"]
