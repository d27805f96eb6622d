"""From a voice to the one file in which it is shared."""

import json
import shutil
import tempfile
from itertools import chain, count
from pathlib import Path

import numpy as np

from costs.common.errors import UniselError, log
from costs.common.files import PathLike, new_file, os_errors_as, require_outputs, save_arrays
from costs.common.progress import Progress, silent
from voices import catalogue
from voices.sharing import archive
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDERS, packed_model
from voices.store.manifest import MODEL_PREFIX
from voices.store.model.target_model import TargetModel
from voices.store.ownership import licence_files
from voices.store.schema import schema_of
from voices.store.voice import Voice

_NOTICE = """\
This is a voice for the speech synthesizer unisel: `unisel voice install FILE` installs it.

It holds its speaker's recordings and their transcripts. Whoever has it can listen to them, and can
make the voice say anything. Use it and pass it on only as the speaker and its licence allow.
"""
_UNISELS_LICENCE = "This voice is part of unisel, and is under unisel's MIT licence.\n"
# soundfile's compression levels: 46 kbit/s, and 64 for audio that has more than 12 kHz to keep.
_COMPRESSION, _WIDE_COMPRESSION, _WIDE_ABOVE = 0.84, 0.77, 24_000


def export_voice(
    voice: PathLike,
    destination: PathLike,
    *,
    licence: PathLike | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write a voice, given by name or folder, to one file. Return the names of its licences.

    The file holds the speaker's recordings. Nothing else in the voice's folder goes into it but its
    licences, to which `licence` adds one. Only an exported voice is replaced.
    """
    path, folder = Path(destination), catalogue.folder_of(voice)
    require_outputs([path], [Path(licence)] if licence else [])
    with os_errors_as(f"cannot write {path}"):
        replaces_one = path.is_file() and archive.is_archive(path)
        if path.exists() and not (replaces_one or (path.is_file() and not path.stat().st_size)):
            raise UniselError(f"{path} is not an exported voice, and so is not replaced")
    summary = catalogue.describe(folder)
    header = {
        **archive.FORMAT.header(),
        "name": catalogue.name_of(voice),
        "description": summary.description,
        "sample_rate": summary.sample_rate,
        "front_end": summary.front_end,
        "schema": schema_of(catalogue.inventory_of(folder)),
    }
    with new_file(path) as draft, tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        licences = _gather_licences(folder, licence, scratch)
        if folder in BUILT_IN_FOLDERS:
            _copy_packed(folder, scratch)
        else:
            _pack(Voice.open(folder, progress), scratch, progress)
        (scratch / archive.HEADER).write_text(json.dumps(header, indent=1), encoding="utf-8")
        (scratch / archive.NOTICE).write_text(_NOTICE, encoding="utf-8")
        archive.write_archive(scratch.iterdir(), draft)
    if replaces_one:
        log.warning("replaced the exported voice %s", path)
    return licences


def _gather_licences(folder: Path, added: PathLike | None, scratch: Path) -> list[str]:
    if folder not in BUILT_IN_FOLDERS:
        for path in licence_files(folder):
            shutil.copyfile(path, _free_place(scratch, path.name))
    elif (folder / "LICENSE").exists():
        shutil.copyfile(folder / "LICENSE", scratch / "LICENSE")
    else:
        (scratch / "LICENSE").write_text(_UNISELS_LICENCE, encoding="utf-8")
    if added:
        with os_errors_as(f"cannot read {added}"):
            if Path(added).stat().st_size > archive.MOST_BYTES_OF_TEXT or not Path(added).is_file():
                raise UniselError(f"{added} is no licence: name a text file of up to 1 MB")
            shutil.copyfile(added, _free_place(scratch, "LICENSE"))
    return sorted(path.name for path in scratch.iterdir())


def _free_place(folder: Path, name: str) -> Path:
    """Number a name that is taken in any case, since some file systems ignore case."""
    taken = {path.name.casefold() for path in folder.iterdir()}
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return folder / next(each for each in names if each.casefold() not in taken)


def _copy_packed(folder: Path, scratch: Path) -> None:
    """A built-in voice is Opus already, and coding it twice would only harm it."""
    for part in packed.parts(folder):
        for path in (part, part.with_suffix(".json.xz")):
            shutil.copyfile(path, scratch / path.name)
    if model := packed_model(folder, packed.built_in_inventory()):
        _save_model(model, scratch)


def _pack(voice: Voice, scratch: Path, progress: Progress) -> None:
    rate = voice.sample_rate
    compression = _WIDE_COMPRESSION if rate > _WIDE_ABOVE else _COMPRESSION
    recordings = archive.within_limits(voice.recordings(), rate)
    packed.pack_recordings(recordings, rate, scratch, compression=compression, progress=progress)
    _save_model(voice.model, scratch)
    # Cutting the coded audio afresh would move some cuts, and a ban would then hit another unit.
    units = {"unit_starts": voice.unit_starts, "measures": voice.measures.astype(np.float16)}
    save_arrays(scratch, units)


def _save_model(model: TargetModel, scratch: Path) -> None:
    arrays = model.to_arrays(MODEL_PREFIX)
    save_arrays(scratch, {name: array.astype(np.float16) for name, array in arrays.items()})
