"""A voice packed small enough to ship: Opus audio, alignments and the target model.

Everything else is derived again when it is unpacked, into the user's cache.
"""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from costs.audio import HIGHEST_SAMPLE, to_float, to_pcm
from costs.errors import UniselError
from costs.progress import Progress
from voices.cache import cached, digest
from voices.files import sizes_and_dates
from voices.store.derive import Analysis, analyse, derive_voice, in_threads
from voices.store.recording import Recording
from voices.store.schema import SCHEMA, SCHEMA_KEY, is_current
from voices.store.summary import Summary
from voices.store.target_model import TargetModel
from voices.store.voice import Voice

SUMMARY = "summary.json"
MODEL = "model.npz"
MODEL_SCHEMA = "schema.json"  # what the model's inputs and outputs meant when it was trained
_PER_PART = 64  # recordings; parts are decoded side by side


def pack_recordings(
    recordings: list[Recording], sample_rate: int, folder: Path, *, compression: float
) -> None:
    """Write parts, each an Opus file and its alignments. `compression` is soundfile's, 0 to 1."""
    for number, first in enumerate(range(0, len(recordings), _PER_PART)):
        part, path = recordings[first : first + _PER_PART], folder / f"{number:02d}.opus"
        settings = {"format": "OGG", "subtype": "OPUS", "compression_level": compression}
        with soundfile.SoundFile(path, "w", sample_rate, 1, **settings) as file:
            for recording in part:  # one huge write can crash libsndfile
                file.write(to_float(recording.audio))
        alignments = json.dumps([recording.to_json() for recording in part])
        path.with_suffix(".json.xz").write_bytes(lzma.compress(alignments.encode()))


def pack_model(folder: Path, description: str, scratch: Path, progress: Progress) -> None:
    """Train on the recordings as they sound after coding, and add the model and the summary."""
    rate = soundfile.info(folder / "00.opus").samplerate
    analyses = _analyse_parts(folder, progress)
    derive_voice(scratch, analyses, rate, description=description, progress=progress)
    voice = Voice.open(scratch)
    halved = {name: array.astype(np.float16) for name, array in voice.model.to_arrays().items()}
    np.savez_compressed(folder / MODEL, allow_pickle=False, **halved)
    for name, fields in ((SUMMARY, vars(voice.summary)), (MODEL_SCHEMA, SCHEMA)):
        (folder / name).write_text(json.dumps(fields, indent=1) + "\n", "utf-8")


def summary(folder: Path) -> Summary:
    return Summary(**json.loads((folder / SUMMARY).read_bytes()))


def unpack(folder: Path, progress: Progress) -> Voice:
    """Open a packed voice, decoding and analysing it if the cache does not hold it yet."""

    def fill(draft: Path) -> None:
        facts = summary(folder)
        derive_voice(
            draft,
            _analyse_parts(folder, progress),
            facts.sample_rate,
            description=facts.description,
            model=packed_model(folder),
            progress=progress,
        )

    key = digest(f"{SCHEMA_KEY} {sizes_and_dates(list(folder.iterdir()))}")
    return cached(folder, "unpacked voice", key, fill, Voice.open)


def packed_model(folder: Path) -> TargetModel | None:
    """Return the target model, unless it was trained under another schema and so is of no use."""
    if not is_current(json.loads((folder / MODEL_SCHEMA).read_bytes())):
        return None
    with np.load(folder / MODEL) as arrays:
        return TargetModel.from_arrays(arrays)


def read_part(path: Path) -> tuple[list[Recording], int]:
    """Return the recordings in one Opus file, and their sample rate."""
    try:  # not read_audio: PyAV is slow to import, and its Opus decoder gives other samples
        audio, sample_rate = soundfile.read(path, dtype="float32")
    except soundfile.LibsndfileError:
        raise UniselError(f"{path} cannot be read: install unisel again") from None
    alignments = json.loads(lzma.decompress(path.with_suffix(".json.xz").read_bytes()))
    ends = np.cumsum([fields["ends"][-1] for fields in alignments])
    if len(audio) != ends[-1]:
        raise UniselError(f"{path} is damaged: install unisel again")
    limited = audio.clip(-HIGHEST_SAMPLE, HIGHEST_SAMPLE)  # coding can overshoot a peak
    pieces = np.split(to_pcm(limited), ends[:-1])
    return list(map(Recording.from_json, alignments, pieces)), sample_rate


def _analyse_parts(folder: Path, progress: Progress) -> Iterator[Analysis]:
    def analyse_part(path: Path) -> list[Analysis]:
        recordings, sample_rate = read_part(path)
        return [analyse(recording, sample_rate) for recording in recordings]

    paths = sorted(folder.glob("*.opus"))
    for part in in_threads(analyse_part, paths, progress, "unpacking the voice"):
        yield from part
