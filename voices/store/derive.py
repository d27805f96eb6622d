"""From aligned recordings to a stored voice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.kernel import Array
from costs.pitch import HOP_SECONDS
from costs.progress import Progress, silent
from voices.language.context import contexts
from voices.store.recording import Recording
from voices.store.summary import Summary, coverage
from voices.store.target_model import TargetModel
from voices.store.units import measure_units
from voices.store.writer import VoiceWriter

_MOST_TRAINING_PHONES = 80_000  # about two hours: more would add memory and time, and little else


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
    analyses: Iterable[Analysis],
    sample_rate: int,
    *,
    description: str = "",
    left_out: Mapping[str, str] = {},
    model: TargetModel | None = None,
    progress: Progress = silent,
) -> Summary:
    """Fill an empty folder with a voice, holding one recording's audio at a time.

    The target model is trained, unless it is given. `left_out` is read after the last analysis,
    so whatever yields those may add to it.
    """
    parts: dict[str, list[Array]] = defaultdict(list)
    with VoiceWriter(folder) as writer:
        for analysis in analyses:
            start = writer.starts[-1]
            writer.add(analysis.recording)
            parts["f0"].append(_on_common_grid(analysis.f0, start, writer.starts[-1], sample_rate))
            parts["unit_starts"].append(start + analysis.unit_ends)
            parts["contexts"].append(analysis.contexts)
            parts["measures"].append(analysis.measures)
    parts["unit_starts"].insert(0, np.zeros(1, np.int64))
    arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    model = model or _train(arrays["contexts"], arrays["measures"], progress)

    diphones, missing_phones = coverage(arrays["contexts"][:, 0])
    summary = Summary(
        description=description,
        sample_rate=sample_rate,
        recordings=len(writer.names),
        minutes=writer.starts[-1] / sample_rate / 60,
        units=len(arrays["measures"]),
        diphones=diphones,
        missing_phones=missing_phones,
        left_out=dict(sorted(left_out.items())),
    )
    writer.finish(summary, arrays, model)
    return summary


def _train(contexts: Array, measures: Array, progress: Progress) -> TargetModel:
    phones = np.sort(np.random.default_rng(0).permutation(len(contexts))[:_MOST_TRAINING_PHONES])
    halves = (2 * phones[:, None] + (0, 1)).ravel()
    return TargetModel.train(contexts[phones], measures[halves], progress)


def _on_common_grid(f0: Array, start: int, end: int, sample_rate: int) -> Array:
    """Move a recording's pitch track to the frames that run along all the audio."""
    first, last = np.array([start, end]) / (HOP_SECONDS * sample_rate)
    frames = np.rint(np.arange(np.ceil(first), np.ceil(last)) - first).astype(int)
    return f0.take(frames, mode="clip").astype(np.float32)
