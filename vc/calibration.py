"""Correcting a trained model by what it really sounds like.

Training fits cepstra to cepstra, and takes it that PSOLA and the filter then give just those. They
leave some bands too weak, and others too strong. So some of the source's speech is converted and
analysed again, and the model is moved by what that lacks of the target's mean sound.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from vc import clips
from vc.converter import UNVOICED_SHARE, Converter
from vc.model import Model
from vc.speaker import Sound, Speaker

_SECONDS = 90  # of speech to convert
_FEWEST_FRAMES = 50  # for a mean


def calibrated(
    model: Model, source: Iterable[Sound], target: Speaker, silence_db: float | None
) -> Model:
    """Make the converted speech's mean cepstra the target's, in voiced and in unvoiced frames."""
    convert = Converter(model).convert
    converted = (
        (convert(clip, rate), rate) for audio, rate in source for clip in clips.split(audio, rate)
    )
    try:
        result = Speaker.hear(
            converted,
            "result",
            most_seconds=_SECONDS,
            pitch_range=target.pitch.limits,
            silence_db=silence_db,
        )
    except UniselError:  # the source had only just enough speech, and this has less
        return model
    voiced, unvoiced = map(_lacking, _by_voicing(result), _by_voicing(target), strict=True)

    # A voiced frame gets the mapping's answer. An unvoiced one mixes that with the shifted warp.
    base = model.mapping.base.copy()
    base[-1] += voiced
    shift = model.shift + (unvoiced - UNVOICED_SHARE * voiced) / (1 - UNVOICED_SHARE)
    return replace(model, mapping=replace(model.mapping, base=base), shift=shift)


def _by_voicing(speaker: Speaker) -> tuple[Array, Array]:
    is_voiced = np.concatenate([clip.f0[clip.speech] > 0 for clip in speaker.clips])
    return speaker.frames.values[is_voiced], speaker.frames.values[~is_voiced]


def _lacking(cepstra: Array, wanted: Array) -> Array | float:
    enough = min(len(cepstra), len(wanted)) >= _FEWEST_FRAMES
    return wanted.mean(axis=0) - cepstra.mean(axis=0) if enough else 0.0
