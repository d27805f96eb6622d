"""From aligned recordings to a voice's units and target model, and the files that hold them."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.common.files import checksum, save_arrays
from costs.common.progress import Progress, silent
from costs.pitch import HOP_SECONDS
from voices.language.context import COLUMN, contexts
from voices.language.inventory import Inventory
from voices.store.built_in import SEED_FOLDER, packed_model
from voices.store.endings import with_heard_rises
from voices.store.manifest import ALIGNMENTS, FORMAT, MANIFEST, MODEL_PREFIX
from voices.store.model.target_model import TargetModel
from voices.store.recording import Recording
from voices.store.schema import schema_of
from voices.store.summary import Summary, coverage
from voices.store.units import MeasuredUnits, first_half, measure_units, second_half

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

    The target model is trained, unless it is given. An English one starts from the seed
    voice's, unless `from_scratch`. `left_out`, `realigned` and `flawed` go into the summary, and
    the `licences` are copied in.
    """
    names: list[str] = []
    starts = [0]  # the sample at which each recording starts, and the total

    def written(audio: BinaryIO, alignments: BinaryIO) -> Iterator[Analysis]:
        for recording, units in analyses:
            audio.write(recording.audio.astype("<i2").tobytes())
            line = json.dumps(recording.to_json(), separators=(",", ":"))
            alignments.write(line.encode() + b"\n")
            names.append(recording.name)
            starts.append(starts[-1] + len(recording.audio))
            yield Analysis(recording, units)

    with (folder / "audio.npy").open("wb") as audio, (folder / ALIGNMENTS).open("wb") as alignments:
        _write_audio_header(audio, 0)
        passing = written(audio, alignments)
        arrays = derive_arrays(passing, sample_rate, inventory, progress, model, from_scratch)
        _write_audio_header(audio, starts[-1])
    save_arrays(folder, {"recording_starts": np.array(starts, np.int64), **arrays})
    summary = Summary(
        description=description,
        sample_rate=sample_rate,
        recordings=len(names),
        minutes=starts[-1] / sample_rate / 60,
        left_out=dict(sorted(left_out.items())),
        realigned=dict(sorted(realigned.items())),
        flawed=dict(sorted(flawed.items())),
        language=inventory.language.code,
        front_end=front_end,
        **coverage(arrays["contexts"][:, COLUMN["phone"]], inventory.phones),
    )
    manifest = {
        **FORMAT.header(),
        "summary": vars(summary),
        **schema_of(inventory),
        "files": {path.name: checksum(path) for path in sorted(folder.iterdir())},
        "licences": {path.name: checksum(path) for path in licences},
        "recordings": names,
    }
    for path in licences:
        shutil.copyfile(path, folder / path.name)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    return summary


def derive_arrays(
    analyses: Iterable[Analysis],
    sample_rate: int,
    inventory: Inventory,
    progress: Progress,
    model: TargetModel | None = None,
    from_scratch: bool = False,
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
            words = recording.words
            if inventory.language.learns_questions:
                words = with_heard_rises(recording, units.f0, sample_rate)
            parts["contexts"].append(contexts(words, inventory))
            parts["measures"].append(units.measures)
            start = end
        arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
        if not model:
            start_from = None if from_scratch else packed_model(SEED_FOLDER, inventory)
            shuffled = np.random.default_rng(0).permutation(len(arrays["contexts"]))
            phones = np.sort(shuffled[:_MOST_TRAINING_PHONES])
            halves = np.column_stack([first_half(phones), second_half(phones)]).ravel()
            examples = arrays["contexts"][phones], arrays["measures"][halves]
            model = TargetModel.train(*examples, inventory, progress, start_from)
    return arrays | model.to_arrays(MODEL_PREFIX)


def _write_audio_header(file: BinaryIO, samples: int) -> None:
    """numpy pads the header of a .npy file, so that the length can be written again in place."""
    file.seek(0)
    header = {"descr": "<i2", "fortran_order": False, "shape": (samples,)}
    np.lib.format.write_array_header_1_0(file, header)


def _on_common_grid(f0: Array, start: int, end: int, sample_rate: int) -> Array:
    """Move a recording's pitch track onto the 10 ms frames of the voice's whole audio."""
    first, last = np.array([start, end]) / (HOP_SECONDS * sample_rate)
    frames = np.rint(np.arange(np.ceil(first), np.ceil(last)) - first).astype(int)
    return f0.take(frames, mode="clip").astype(np.float32)
