"""A voice packed small enough to ship: Opus audio, alignments and the target model.

Everything else is derived again when it is unpacked, into the user's cache.
"""

import json
import lzma
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from costs.audio import HIGHEST_SAMPLE, read_audio, to_float, to_pcm
from costs.errors import UniselError
from costs.progress import Progress
from voices.cache import cached, digest
from voices.files import sizes_and_dates
from voices.store.derive import Analysis, analyse, derive_voice
from voices.store.recording import Recording
from voices.store.summary import Summary
from voices.store.target_model import TargetModel
from voices.store.voice import FORMAT_VERSION, Voice

SUMMARY = "summary.json"
MODEL = "model.npz"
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
    (folder / SUMMARY).write_text(json.dumps(vars(voice.summary), indent=1) + "\n", "utf-8")


def summary(folder: Path) -> Summary:
    return Summary(**json.loads((folder / SUMMARY).read_bytes()))


def unpack(folder: Path, progress: Progress) -> Voice:
    def fill(draft: Path) -> None:
        facts, analyses = summary(folder), _analyse_parts(folder, progress)
        with np.load(folder / MODEL) as arrays:
            model = TargetModel.from_arrays(arrays)
        derive_voice(draft, analyses, facts.sample_rate, description=facts.description, model=model)

    key = digest(f"{FORMAT_VERSION} {sizes_and_dates(list(folder.iterdir()))}")
    return cached(folder, "unpacked voice", key, fill, Voice.open)


def read_part(path: Path) -> tuple[list[Recording], int]:
    """Return the recordings in one Opus file, and their sample rate."""
    audio, sample_rate = read_audio(path)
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

    # Threads, since the decoder and the kernels release the GIL, and processes start slowly.
    paths = sorted(folder.glob("*.opus"))
    with threadpool_limits(1), ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        parts = progress(pool.map(analyse_part, paths), "unpacking the voice", len(paths))
        try:
            yield from chain.from_iterable(parts)
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for them all
