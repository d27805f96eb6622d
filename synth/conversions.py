"""Conversion models as users meet them: by name or path, and trained from folders and voices."""

import hashlib
import logging
import math
import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import vc
from costs.audio.reading import AUDIO_SUFFIXES, read_audio
from costs.audio.samples import resample, to_float
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, new_file, os_errors_as, require_folder_for
from costs.common.progress import Progress, silent
from costs.common.threads import in_threads
from costs.pitch import HOP_SECONDS
from synth.retraining import Checksums, add_record, is_another_model
from vc import cepstra
from vc.speaker import Sound, level_cepstra
from vc.training import TARGET_SECONDS
from voices import catalogue
from voices.corpus.file_index import FileIndex, matching, visible_files
from voices.installed import Installed
from voices.store.built_in import BUILT_IN as BUILT_IN_VOICE
from voices.store.voice import Voice

log = logging.getLogger("unisel")

BUILT_IN = "john"
BUILT_IN_FILE = Path(__file__).parent / "data" / f"{BUILT_IN}.vc"
CONVERSIONS = Installed("conversion", BUILT_IN_FILE, suffix=".vc")
LONGEST_RECORDING = 4 * 3600  # seconds; a file is read whole
_HEARD_SECONDS = 12  # of a voice, to tell whether it is a model's source
_CHECKED_SECONDS = 2 * TARGET_SECONDS  # of a target's audio, to allow for pauses and faults
PathLike = str | os.PathLike[str]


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


def train_conversion(
    target: PathLike,
    destination: PathLike,
    *,
    voice: PathLike = BUILT_IN_VOICE,
    source: PathLike | None = None,
    exclude: Sequence[str] = (),
    settings: vc.Settings = vc.Settings(),  # noqa: B008 (it is frozen)
    force: bool = False,
    progress: Progress = silent,
) -> vc.Model:
    """Learn to sound like the audio in `target`, from `voice` or else from the audio in `source`.

    `target` and `source` are audio files or folders of them, with at least 5 s of speech each and
    no need of transcripts. `target` may also be a voice. `exclude` has glob patterns for the
    source's recordings. The model is written to the file `destination`, and returned. A model that
    is there, and has another source or target, is replaced only with `force`.

    >>> import tempfile, soundfile
    >>> from synth import Synthesizer
    >>> audio = Synthesizer().synthesize("The same voice, played slowly, sounds larger. " * 3).audio
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     us, them = f"{folder}/us.wav", f"{folder}/them.wav"
    ...     soundfile.write(us, audio, 24_000)
    ...     soundfile.write(them, audio, 19_200)
    ...     model = train_conversion(them, f"{folder}/them.vc", source=us)
    >>> model.source
    'the recordings in us.wav'
    """
    _require_place_for_model(path := Path(destination))
    if catalogue.is_voice(target):
        their_voice = catalogue.open_voice(target, progress)
        theirs, checksums = _voice_sounds(their_voice, ()), _voice_checksums(their_voice)
    else:
        theirs, checksums = _checked_sounds(Path(target)), _folder_checksums(Path(target))
    speakers = [checksums]
    if source is None:
        opened = catalogue.open_voice(voice, progress)
        ours = _voice_sounds(opened, exclude)
        label, source_id = f"the voice {catalogue.name_of(voice)}", opened.identity
    else:
        ours = _folder_sounds(Path(source), exclude)
        label, source_id = f"the recordings in {Path(source).resolve().name}", ""
        speakers.append(_folder_checksums(Path(source)))

    def check_destination(model: vc.Model | None) -> bool:
        """Return whether something will be replaced."""
        with os_errors_as(f"cannot write {path}"):
            is_taken = path.is_file() and path.stat().st_size > 0
            if is_taken and not force and is_another_model(path, label, speakers, model):
                raise UniselError(
                    f"there is a conversion {path} already, which does not match these recordings:"
                    " choose another name, or replace it with --force"
                )
        return is_taken

    check_destination(None)  # fails now, and not after the slow work
    model = replace(vc.train(ours, theirs, settings, progress), source=label, source_id=source_id)
    replaces_one = check_destination(model)
    with new_file(path) as draft:
        draft.write_bytes(model.to_bytes())
        add_record(draft, speakers)
    if replaces_one:
        log.warning("replaced the conversion %s", path)
    return model


def _require_place_for_model(path: Path) -> None:
    with os_errors_as(f"cannot write {path}"):
        if path.parent == CONVERSIONS.folder:
            path.parent.mkdir(parents=True, exist_ok=True)
            return
        require_folder_for(path)
        free = not path.exists() or (path.is_file() and not path.stat().st_size)
        if not (free or (path.is_file() and vc.Model.is_in(path))):
            raise UniselError(f"{path} is not a conversion model, and so is not replaced")


def _voice_sounds(voice: Voice, exclude: Sequence[str]) -> Iterator[Sound]:
    for name in _sampled(voice.names, exclude):
        start, end = voice.spans[name]
        yield to_float(voice.audio[start:end]), voice.sample_rate


def _voice_checksums(voice: Voice) -> Checksums:
    def of(start: int, end: int) -> str:
        return hashlib.sha256(voice.audio[start:end].tobytes()).hexdigest()

    return {name: partial(of, *span) for name, span in voice.spans.items()}


def _folder_checksums(folder: Path) -> Checksums:
    files = _audio_files(folder).items()
    return {name: partial(checksum, path) for name, path in files if os.access(path, os.R_OK)}


def _folder_sounds(folder: Path, exclude: Sequence[str]) -> Iterator[Sound]:
    return (sound for _, sound in _named_sounds(folder, exclude))


def _checked_sounds(folder: Path) -> Iterator[Sound]:
    """Read a target's audio, less the takes that a build would leave out."""
    from voices.corpus.screening import good_sounds  # slow to import

    return good_sounds(_named_sounds(folder, ()), _CHECKED_SECONDS)


def _named_sounds(folder: Path, exclude: Sequence[str]) -> Iterator[tuple[str, Sound]]:
    if folder.is_file():
        return iter([(folder.stem, read_audio(folder, longest=LONGEST_RECORDING))])
    files = _audio_files(folder)
    return _readable({name: files[name] for name in _sampled(list(files), exclude)})


def _audio_files(folder: Path) -> dict[str, Path]:
    if not folder.exists():
        raise UniselError(f"there is no folder {folder}")
    if folder.is_file():
        return {folder.stem: folder}
    paths = visible_files(folder)
    if not (files := FileIndex(folder, paths, AUDIO_SUFFIXES).by_name()):
        raise UniselError(f"{folder} has no audio: it needs {', '.join(AUDIO_SUFFIXES)} files")
    return {name: found[0] for name, found in files.items()}


def _readable(paths: dict[str, Path]) -> Iterator[tuple[str, Sound]]:
    for name, path in paths.items():
        try:
            yield name, read_audio(path, longest=LONGEST_RECORDING)
        except UniselError as error:
            log.warning("left out: %s", error)


def _sampled(names: Sequence[str], exclude: Sequence[str]) -> list[str]:
    """Return the names in a seeded random order, so that the first few are a fair sample."""
    kept = sorted(set(names) - matching(names, exclude))
    random.Random(0).shuffle(kept)
    return kept
