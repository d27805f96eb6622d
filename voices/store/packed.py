"""A voice packed small enough to ship or share.

Its recordings lie in parts, such as 00.opus with the audio and 00.json.xz with the alignments.
An exported voice is a ZIP of parts. A built-in voice is a folder of them, with its summary, its
target model and its units' measures, and is unpacked into the cache on first use.
"""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from costs.common.arrays import Array
from costs.common.files import digest, sizes_and_dates
from costs.common.formats import Format, parsing, require
from costs.common.progress import Progress, silent
from costs.common.workers import in_threads
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH, find_language
from voices.store.built_in import MODEL, MODEL_SCHEMA, is_up_to_date, packed_model
from voices.store.cache.lookup import cached, cached_arrays, has_entry
from voices.store.derive import Analysis, analyse, derive_voice
from voices.store.measured import load_measured, save_measured
from voices.store.opus import encode_clips, read_clips
from voices.store.recording import Recording
from voices.store.schema import schema_key, schema_of
from voices.store.summary import Summary
from voices.store.voice import Voice

SUMMARY = "summary.json"
MEASURED = "measured.npz"
_FORMAT = Format("voice", 1, if_damaged="{name} is damaged ({cause}): install unisel again")
_UNPACKED = "unpacked voice"
_PER_PART = 64  # recordings; parts are decoded side by side
_LARGEST_ALIGNMENTS = 8 * 2**20  # bytes of JSON in a part; a usual one has 50,000
_MOST_XZ_MEMORY = 2**27  # bytes


def pack_recordings(
    recordings: list[Recording],
    sample_rate: int,
    folder: Path,
    *,
    compression: float,
    progress: Progress = silent,
) -> None:
    """Write parts, each an Opus file and its alignments. `compression` is soundfile's, 0 to 1."""

    def pack_part(first: int) -> None:
        part = recordings[first : first + _PER_PART]
        path = folder / f"{first // _PER_PART:02d}.opus"
        path.write_bytes(encode_clips([each.audio for each in part], sample_rate, compression))
        alignments = json.dumps([recording.to_json() for recording in part])
        path.with_suffix(".json.xz").write_bytes(lzma.compress(alignments.encode()))

    list(in_threads(pack_part, range(0, len(recordings), _PER_PART), progress, "packing the voice"))


def pack_model(
    folder: Path, description: str, scratch: Path, progress: Progress, *, from_scratch: bool = False
) -> None:
    """Measure the recordings as they sound after coding, train on them, and add the summary.

    The model starts from the seed voice's, as in any English build, unless `from_scratch`.
    """
    rate, inventory = soundfile.info(folder / "00.opus").samplerate, built_in_inventory()
    analyses = list(analyse_parts(folder, rate, inventory, progress))
    save_measured(folder / MEASURED, [analysis.units for analysis in analyses])
    derive_voice(
        scratch,
        analyses,
        rate,
        inventory,
        description=description,
        from_scratch=from_scratch,
        progress=progress,
    )
    voice = Voice.open(scratch)
    halved = {name: array.astype(np.float16) for name, array in voice.model.to_arrays().items()}
    np.savez_compressed(folder / MODEL, allow_pickle=False, **halved)
    for name, fields in {SUMMARY: vars(voice.summary), MODEL_SCHEMA: schema_of(inventory)}.items():
        (folder / name).write_text(json.dumps(fields, indent=1) + "\n", "utf-8")


def built_in_inventory() -> Inventory:
    return Inventory.learn(find_language(ENGLISH))


def summary(folder: Path) -> Summary:
    return Summary(**json.loads((folder / SUMMARY).read_bytes()))


def names_and_starts(folder: Path) -> tuple[list[str], list[int]]:
    """Return the recordings' names and starts, without unpacking. They are read once and cached."""

    def read() -> dict[str, Array]:
        with _FORMAT.reading(folder):
            alignments = [fields for part in parts(folder) for fields in read_alignments(part)]
        names = np.array([fields["name"] for fields in alignments])
        return {"names": names, "starts": np.cumsum([0, *(f["ends"][-1] for f in alignments)])}

    key = digest(sizes_and_dates(list(folder.iterdir())))
    index = cached_arrays(folder, "list of recordings", key, read)
    return index["names"].tolist(), index["starts"].tolist()


def is_unpacked(folder: Path) -> bool:
    """Does the cache hold this voice unpacked, even in a stale copy?"""
    return has_entry(folder, _UNPACKED)


def unpack(folder: Path, progress: Progress) -> Voice:
    """Open a packed voice, decoding it if the cache does not hold it yet."""
    inventory = built_in_inventory()

    def fill(draft: Path) -> None:
        facts, model = summary(folder), packed_model(folder, inventory)
        rate, description = facts.sample_rate, facts.description
        analyses = _built_in_analyses(folder, rate, progress)
        derive_voice(
            draft,
            analyses,
            rate,
            inventory,
            description=description,
            model=model,
            progress=progress,
        )

    key = digest(f"{schema_key(inventory)} {sizes_and_dates(list(folder.iterdir()))}")
    return cached(folder, _UNPACKED, key, fill, Voice.open)


def parts(folder: Path) -> list[Path]:
    """Return the Opus files in order."""
    return sorted(folder.glob("*.opus"), key=lambda path: int(path.stem))


def read_alignments(part: Path) -> list[dict[str, Any]]:
    """Return a part's recordings as JSON, without its audio. It may raise `Damage`."""
    path = part.with_suffix(".json.xz")
    decompressor = lzma.LZMADecompressor(memlimit=_MOST_XZ_MEMORY)
    with parsing(f"{path.name} cannot be read"):
        text = decompressor.decompress(path.read_bytes(), _LARGEST_ALIGNMENTS)
    require(decompressor.eof, f"{path.name} is truncated or too large")
    with parsing():
        alignments = json.loads(text)
    require(isinstance(alignments, list) and alignments, f"{path.name} has no recordings")
    return alignments


def read_part(path: Path, sample_rate: int | None = None) -> tuple[list[Recording], int]:
    """Return a part's recordings and their sample rate, as `read_clips` does."""
    alignments = read_alignments(path)
    clips, rate = read_clips(path, [fields["ends"][-1] for fields in alignments], sample_rate)
    return list(map(Recording.from_json, alignments, clips, strict=True)), rate


def analyse_parts(
    folder: Path, sample_rate: int, inventory: Inventory, progress: Progress
) -> Iterator[Analysis]:
    """Decode and analyse every recording. The alignments must be known to be sound."""

    def analyse_part(path: Path) -> list[Analysis]:
        recordings, _ = read_part(path, sample_rate)
        return [analyse(recording, sample_rate, inventory) for recording in recordings]

    for part in in_threads(analyse_part, parts(folder), progress, "unpacking the voice"):
        yield from part


def _built_in_analyses(folder: Path, sample_rate: int, progress: Progress) -> Iterator[Analysis]:
    """Decode the recordings. Use the measures that ship with them, unless they are outdated."""
    inventory = built_in_inventory()
    with _FORMAT.reading(folder):
        if not is_up_to_date(folder, inventory):
            yield from analyse_parts(folder, sample_rate, inventory, progress)
            return
        decoded = in_threads(read_part, parts(folder), progress, "unpacking the voice")
        recordings = (recording for part, _ in decoded for recording in part)
        for recording, units in zip(recordings, load_measured(folder / MEASURED), strict=True):
            yield Analysis(recording, units)
