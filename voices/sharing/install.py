"""From a stranger's file to an installed voice."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError, log
from costs.common.files import PathLike, map_array, new_folder, os_errors_as
from costs.common.formats import Damage, field, parsing, require
from costs.common.progress import Progress, silent
from voices.catalogue import VOICES
from voices.language.inventory import Inventory
from voices.sharing import archive
from voices.store import checks, packed
from voices.store.derive import Analysis, derive_voice
from voices.store.manifest import MODEL_PREFIX
from voices.store.model.target_model import TargetModel
from voices.store.ownership import LICENCE_NAME, carry_over, files_to_keep, own_files
from voices.store.reader import check_voice
from voices.store.recording import Recording
from voices.store.schema import is_current, stored_inventory
from voices.store.summary import Summary
from voices.store.units import HALVES, MEASURES, MeasuredUnits

_LONGEST_DESCRIPTION = 2000  # characters
_MOST_MODEL_NUMBERS = 10_000_000


class Installation(NamedTuple):
    name: str
    summary: Summary
    licences: list[Path]


def install_voice(
    file: PathLike,
    name: str | None = None,
    *,
    force: bool = False,
    progress: Progress = silent,
) -> Installation:
    """Check a file that `export_voice` wrote, and install it as `name` or under its own name.

    A voice of that name is replaced only with `force`, and the user's files in its folder stay.
    """
    path = Path(file)
    with os_errors_as(f"cannot read {path}"):
        path.stat()
    if not path.is_file():
        raise UniselError(f"{path} is not a file: `unisel voice export` makes one from a voice")
    with tempfile.TemporaryDirectory() as temporary, archive.FORMAT.reading(path):
        archive.extract(path, scratch := Path(temporary))
        with parsing():
            header = json.loads((scratch / archive.HEADER).read_bytes())
        archive.FORMAT.check_header(header, path)
        folder = _own_place(field(header, "name", str)) if name is None else VOICES.place_for(name)
        licences = sorted(p for p in scratch.iterdir() if LICENCE_NAME.fullmatch(p.name))
        _users_files(folder, licences, force)  # fails now, and not after the slow work
        with new_folder(folder) as draft:
            summary = _unpack(scratch, header, licences, draft, progress)
            check_voice(draft)
            carry_over(_users_files(folder, licences, force), draft)
            replaces_one = folder.name in VOICES.names()
    if replaces_one:
        log.warning("replaced the voice %s", folder.name)
    return Installation(folder.name, summary, [folder / licence.name for licence in licences])


def _own_place(name: str) -> Path:
    try:
        return VOICES.place_for(name[:100])
    except UniselError as error:
        raise UniselError(f"{error}; choose a name for this one with --name") from None


def _users_files(folder: Path, licences: list[Path], force: bool) -> list[Path]:
    """Refuse a folder that may not be replaced. Return the user's files in it."""
    with os_errors_as(f"cannot write {folder}"):
        if folder.exists() and own_files(folder) and not force:
            raise UniselError(
                f"there is a voice {folder.name} already: choose another name with --name, or"
                " replace it with --force"
            )
    return files_to_keep(folder, licences)


def _unpack(
    scratch: Path, header: dict[str, Any], licences: list[Path], draft: Path, progress: Progress
) -> Summary:
    """Check all that the decoder and the analysis rely on, and only then run them."""
    inventory = stored_inventory(field(header, "schema", dict), "in the file")
    checks.check_sample_rate(rate := field(header, "sample_rate", int))
    recordings = archive.within_limits(_without_audio(scratch), rate)
    names = [recording.name for recording in recordings]
    checks.check_recordings(recordings, names, inventory)
    if len(set(names)) < len(names):
        raise Damage("two recordings have one name")

    # Arrays that were made under another schema mean something else, and are made afresh.
    files = scratch.glob("*.npy") if is_current(header["schema"], inventory) else ()
    with parsing():
        arrays = {path.stem: map_array(path) for path in files}
    model = _model(arrays, inventory)
    analyses = packed.analyse_parts(scratch, rate, inventory, progress)
    if "measures" in arrays:
        units = HALVES * sum(len(recording.ends) for recording in recordings)
        analyses = _with_original_units(analyses, arrays, units)
    return derive_voice(
        draft,
        analyses,
        rate,
        inventory,
        description=_plain(header, "description"),
        front_end=_plain(header, "front_end") if "front_end" in header else "",
        licences=licences,
        model=model,
        progress=progress,
    )


def _plain(header: dict[str, Any], name: str) -> str:
    return archive.CONTROL_CHARACTERS.sub("", field(header, name, str)[:_LONGEST_DESCRIPTION])


def _without_audio(scratch: Path) -> Iterator[Recording]:
    """Yield the recordings undecoded. The audio is silence, which takes no memory, for checks."""
    for part in packed.parts(scratch):
        for fields in packed.read_alignments(part):
            recording = Recording.from_json(fields, np.zeros(0, np.int16))
            require(0 < (length := recording.ends[-1]) < 2**40, "its times are out of order")
            yield replace(recording, audio=np.broadcast_to(np.int16(0), length))


def _model(arrays: Mapping[str, Array], inventory: Inventory) -> TargetModel | None:
    if not (own := {n: a for n, a in arrays.items() if n.startswith(MODEL_PREFIX)}):
        return None
    too_large = sum(array.size for array in own.values()) > _MOST_MODEL_NUMBERS
    if too_large or any(array.dtype != np.float16 for array in own.values()):
        raise Damage("its target model has the wrong type or size")
    return checks.checked_model(own, inventory)


def _with_original_units(
    analyses: Iterable[Analysis], arrays: Mapping[str, Array], units: int
) -> Iterator[Analysis]:
    """Put in the exporter's cuts and measures. `check_voice` checks their values before use."""
    starts, measures = field(arrays, "unit_starts", np.ndarray), arrays["measures"]
    typed = starts.dtype == np.int64 and measures.dtype == np.float16
    if not (typed and starts.shape == (units + 1,) and measures.shape == (units, len(MEASURES))):
        raise Damage("its units have the wrong type or shape")
    first = 0
    for recording, measured in analyses:
        last = first + len(measured.ends)
        ends = starts[first + 1 : last + 1] - starts[first]
        original = MeasuredUnits(ends, measures[first:last].astype(np.float32), measured.f0)
        yield Analysis(recording, original)
        first = last
