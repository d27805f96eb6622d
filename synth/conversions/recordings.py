"""A speaker's recordings for training, from a voice, a folder or one file."""

import hashlib
import os
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from costs.audio.reading import AUDIO_SUFFIXES, read_audio
from costs.audio.samples import to_float
from costs.common.errors import UniselError, log
from costs.common.files import checksum
from synth.conversions.retraining import Checksums
from vc.speaker import Sound
from vc.training import TARGET_SECONDS
from voices.corpus.read.file_index import FileIndex, matching, visible_files
from voices.store.voice import Voice

LONGEST_RECORDING = 4 * 3600  # seconds; a file is read whole
_CHECKED_SECONDS = 2 * TARGET_SECONDS  # of a target's audio, to allow for pauses and faults


def voice_sounds(voice: Voice, exclude: Sequence[str]) -> Iterator[Sound]:
    for name in _sampled(voice.names, exclude):
        start, end = voice.spans[name]
        yield to_float(voice.audio[start:end]), voice.sample_rate


def voice_checksums(voice: Voice) -> Checksums:
    def of(start: int, end: int) -> str:
        return hashlib.sha256(voice.audio[start:end].tobytes()).hexdigest()

    return {name: partial(of, *span) for name, span in voice.spans.items()}


def folder_checksums(folder: Path) -> Checksums:
    files = _audio_files(folder).items()
    return {name: partial(checksum, path) for name, path in files if os.access(path, os.R_OK)}


def folder_sounds(folder: Path, exclude: Sequence[str]) -> Iterator[Sound]:
    return (sound for _, sound in _named_sounds(folder, exclude))


def checked_sounds(folder: Path) -> Iterator[Sound]:
    """Read a target's audio, less the takes that a build would leave out."""
    from voices.corpus.screen.sound import good_sounds  # slow to import

    return good_sounds(_named_sounds(folder, ()), _CHECKED_SECONDS)


def _named_sounds(folder: Path, exclude: Sequence[str]) -> Iterator[tuple[str, Sound]]:
    files, alone = _audio_files(folder), folder.is_file()
    for name in files if alone else _sampled(list(files), exclude):
        try:
            yield name, read_audio(files[name], longest=LONGEST_RECORDING)
        except UniselError as error:
            if alone:
                raise
            log.warning("left out: %s", error)


def _audio_files(folder: Path) -> dict[str, Path]:
    if not folder.exists():
        raise UniselError(f"there is no folder {folder}")
    if folder.is_file():
        return {folder.stem: folder}
    if not (files := FileIndex(folder, visible_files(folder), AUDIO_SUFFIXES).by_name()):
        raise UniselError(f"{folder} has no audio: it needs {', '.join(AUDIO_SUFFIXES)} files")
    return {name: found[0] for name, found in files.items()}


def _sampled(names: Sequence[str], exclude: Sequence[str]) -> list[str]:
    """Return the names in a seeded random order, so that the first few are a fair sample."""
    kept = sorted(set(names) - matching(names, exclude))
    random.Random(0).shuffle(kept)
    return kept
