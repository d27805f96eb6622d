"""From aligned recordings to a stored voice."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.kernel import Array
from costs.pitch import HOP_SECONDS
from voices.doubts import estimate_doubts
from voices.language.context import contexts
from voices.progress import Progress, silent
from voices.recording import Recording
from voices.summary import Summary, coverage
from voices.target_model import TargetModel
from voices.units import measure_units
from voices.voice import write_voice


class Analysis(NamedTuple):
    recording: Recording
    unit_ends: Array
    measures: Array
    f0: Array
    contexts: Array


def analyse(recording: Recording, sample_rate: int) -> Analysis:
    return Analysis(recording, *measure_units(recording, sample_rate), contexts(recording.words))


def derive_voice(
    folder: Path,
    analyses: Sequence[Analysis],
    sample_rate: int,
    *,
    description: str = "",
    left_out: dict[str, str] | None = None,
    learned: tuple[TargetModel, Array] | None = None,
    progress: Progress = silent,
) -> Summary:
    """Fill an empty folder with a voice. Its target model and doubts are learned, unless given."""
    lengths = np.concatenate([np.diff(analysis.unit_ends, prepend=0) for analysis in analyses])
    measures = np.concatenate([analysis.measures for analysis in analyses])
    phone_contexts = np.concatenate([analysis.contexts for analysis in analyses])
    model, doubts = learned or _learn(phone_contexts, measures, progress)

    diphones, missing_phones = coverage(phone_contexts[:, 0])
    summary = Summary(
        description=description,
        sample_rate=sample_rate,
        recordings=len(analyses),
        minutes=float(lengths.sum() / sample_rate / 60),
        units=len(lengths),
        diphones=diphones,
        missing_phones=missing_phones,
        left_out=left_out or {},
    )
    arrays = {
        "f0": _whole_f0(analyses, sample_rate),
        "unit_starts": np.append(0, lengths.cumsum()).astype(np.int64),
        "contexts": phone_contexts,
        "measures": measures,
        "doubts": doubts,
    }
    write_voice(folder, summary, [analysis.recording for analysis in analyses], arrays, model)
    return summary


def _learn(contexts: Array, measures: Array, progress: Progress) -> tuple[TargetModel, Array]:
    model = TargetModel.train(contexts, measures, progress)
    return model, estimate_doubts(contexts[:, 0], model.standardise(measures))


def _whole_f0(analyses: Sequence[Analysis], sample_rate: int) -> Array:
    """Put the recordings' pitch tracks on one grid that runs along all the audio."""
    hop = HOP_SECONDS * sample_rate
    starts = np.cumsum([0, *(len(analysis.recording.audio) for analysis in analyses)]) / hop
    pieces = [
        analysis.f0.take(
            np.rint(np.arange(np.ceil(start), np.ceil(end)) - start).astype(int), mode="clip"
        )
        for analysis, start, end in zip(analyses, starts, starts[1:], strict=False)
    ]
    return np.concatenate(pieces, dtype=np.float32)
