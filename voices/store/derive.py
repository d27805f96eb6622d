"""From aligned recordings to a voice's units and target model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.common.progress import Progress, silent
from costs.pitch import HOP_SECONDS
from voices.language.context import COLUMN, contexts
from voices.language.inventory import Inventory
from voices.store.built_in import BUILT_IN_FOLDER, packed_model
from voices.store.manifest import MODEL_PREFIX
from voices.store.model.target_model import TargetModel
from voices.store.recording import Recording
from voices.store.summary import Summary, coverage
from voices.store.units import MeasuredUnits, first_half, measure_units, second_half
from voices.store.writer import VoiceWriter

_MOST_TRAINING_PHONES = 80_000  # about two hours: more would add memory and time, and little else


class Analysis(NamedTuple):
    recording: Recording
    units: MeasuredUnits


def analyse(recording: Recording, sample_rate: int, inventory: Inventory) -> Analysis:
    return Analysis(recording, measure_units(recording, sample_rate, inventory))


def derive_voice(
    folder: Path,
    analyses: Iterable[Analysis],
    sample_rate: int,
    inventory: Inventory,
    *,
    description: str = "",
    front_end: str = "",
    left_out: Mapping[str, str] = {},
    realigned: Mapping[str, str] = {},
    flawed: Mapping[str, str] = {},
    licences: Sequence[Path] = (),
    model: TargetModel | None = None,
    from_scratch: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Fill an empty folder with a voice, holding one recording's audio at a time.

    The target model is trained, unless it is given. An English one starts from the built-in
    voice's, unless `from_scratch`. `left_out`, `realigned` and `flawed` go into the summary, and
    the `licences` are copied in.
    """

    def written() -> Iterator[Analysis]:
        for analysis in analyses:
            writer.add(analysis.recording)
            yield analysis

    with VoiceWriter(folder) as writer:
        arrays = derive_arrays(
            written(),
            sample_rate,
            inventory,
            model=model,
            from_scratch=from_scratch,
            progress=progress,
        )
    summary = Summary(
        description=description,
        sample_rate=sample_rate,
        recordings=len(writer.names),
        minutes=writer.starts[-1] / sample_rate / 60,
        left_out=dict(sorted(left_out.items())),
        realigned=dict(sorted(realigned.items())),
        flawed=dict(sorted(flawed.items())),
        language=inventory.language.code,
        front_end=front_end,
        **coverage(arrays["contexts"][:, COLUMN["phone"]], inventory.phones),
    )
    writer.finish(summary, inventory, arrays, licences)
    return summary


def derive_arrays(
    analyses: Iterable[Analysis],
    sample_rate: int,
    inventory: Inventory,
    *,
    model: TargetModel | None = None,
    from_scratch: bool = False,
    progress: Progress = silent,
) -> dict[str, Array]:
    """Join the recordings' analyses end to end, and add the target model's arrays."""
    from threadpoolctl import threadpool_limits

    parts: dict[str, list[Array]] = defaultdict(list, unit_starts=[np.zeros(1, np.int64)])
    start = 0
    # More threads in a matrix product would save little, and make rounding depend on the machine.
    with threadpool_limits(1):
        for recording, units in analyses:
            end = start + len(recording.audio)
            parts["f0"].append(_on_common_grid(units.f0, start, end, sample_rate))
            parts["unit_starts"].append(start + units.ends)
            parts["contexts"].append(contexts(recording.words, inventory))
            parts["measures"].append(units.measures)
            start = end
        arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
        if not model:
            start_from = None if from_scratch else packed_model(BUILT_IN_FOLDER, inventory)
            model = _train(arrays["contexts"], arrays["measures"], inventory, start_from, progress)
    return arrays | model.to_arrays(MODEL_PREFIX)


def _train(
    contexts: Array,
    measures: Array,
    inventory: Inventory,
    start: TargetModel | None,
    progress: Progress,
) -> TargetModel:
    phones = np.sort(np.random.default_rng(0).permutation(len(contexts))[:_MOST_TRAINING_PHONES])
    units = np.column_stack([first_half(phones), second_half(phones)]).ravel()
    return TargetModel.train(contexts[phones], measures[units], inventory, progress, start)


def _on_common_grid(f0: Array, start: int, end: int, sample_rate: int) -> Array:
    """Move a recording's pitch track onto the 10 ms frames of the voice's whole audio."""
    first, last = np.array([start, end]) / (HOP_SECONDS * sample_rate)
    frames = np.rint(np.arange(np.ceil(first), np.ceil(last)) - first).astype(int)
    return f0.take(frames, mode="clip").astype(np.float32)
