"""A voice packed small enough to ship: Opus audio, alignments and the target model.

Everything else is derived again when it is unpacked. An exported voice holds such parts. The
built-in voice is a folder of them, which also has its units ready measured.
"""

import io
import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from costs.audio.reading import OPUS_RATES
from costs.audio.samples import FULL_SCALE, HIGHEST_SAMPLE, resample, to_float
from costs.common.arrays import Array
from costs.common.files import digest, sizes_and_dates
from costs.common.formats import Damage, Format, parsing, require
from costs.common.progress import Progress, silent
from costs.common.threads import in_threads
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH, find_language
from voices.store.built_in import MODEL, MODEL_SCHEMA, is_up_to_date, packed_model
from voices.store.cache.lookup import cached, has_entry
from voices.store.derive import Analysis, analyse, derive_voice
from voices.store.measured import load_measured, save_measured
from voices.store.opus import decode_opus
from voices.store.recording import Recording
from voices.store.schema import schema_key, schema_of
from voices.store.summary import Summary
from voices.store.voice import Voice

SUMMARY = "summary.json"
MEASURED = "measured.npz"
_BUILT_IN = Format("voice", 1, if_damaged="{name} is damaged ({cause}): install unisel again")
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
    coded_rate = _coded_rate(sample_rate)
    settings = {"format": "OGG", "subtype": "OPUS", "compression_level": compression}

    def pack_part(first: int) -> None:
        part, coded = recordings[first : first + _PER_PART], io.BytesIO()
        # In memory, because soundfile does not report a failed last write of Opus.
        with soundfile.SoundFile(coded, "w", coded_rate, 1, **settings) as file:
            for recording in part:  # one huge write can crash libsndfile
                length = _coded_length(len(recording.audio), sample_rate)
                file.write(_resampled(to_float(recording.audio), sample_rate, coded_rate, length))
        path = folder / f"{first // _PER_PART:02d}.opus"
        path.write_bytes(coded.getvalue())
        alignments = json.dumps([recording.to_json() for recording in part])
        path.with_suffix(".json.xz").write_bytes(lzma.compress(alignments.encode()))

    list(in_threads(pack_part, range(0, len(recordings), _PER_PART), progress, "packing the voice"))


def pack_model(folder: Path, description: str, scratch: Path, progress: Progress) -> None:
    """Measure the recordings as they sound after coding, train on them, and add the summary."""
    rate = soundfile.info(folder / "00.opus").samplerate
    analyses = list(analyse_parts(folder, rate, built_in_inventory(), progress))
    save_measured(folder / MEASURED, [analysis.units for analysis in analyses])
    derive_voice(
        scratch,
        analyses,
        rate,
        built_in_inventory(),
        description=description,
        from_scratch=True,
        progress=progress,
    )
    voice = Voice.open(scratch)
    halved = {name: array.astype(np.float16) for name, array in voice.model.to_arrays().items()}
    np.savez_compressed(folder / MODEL, allow_pickle=False, **halved)
    for name, fields in (
        (SUMMARY, vars(voice.summary)),
        (MODEL_SCHEMA, schema_of(voice.inventory)),
    ):
        (folder / name).write_text(json.dumps(fields, indent=1) + "\n", "utf-8")


def built_in_inventory() -> Inventory:
    return Inventory.learn(find_language(ENGLISH))


def summary(folder: Path) -> Summary:
    return Summary(**json.loads((folder / SUMMARY).read_bytes()))


def is_unpacked(folder: Path) -> bool:
    """Has the cache ever held it? It may be stale."""
    return has_entry(folder, _UNPACKED)


def unpack(folder: Path, progress: Progress) -> Voice:
    """Open a packed voice, decoding it if the cache does not hold it yet."""

    def fill(draft: Path) -> None:
        facts = summary(folder)
        derive_voice(
            draft,
            _built_in_analyses(folder, facts.sample_rate, progress),
            facts.sample_rate,
            built_in_inventory(),
            description=facts.description,
            model=packed_model(folder, built_in_inventory()),
            progress=progress,
        )

    key = digest(f"{schema_key(built_in_inventory())} {sizes_and_dates(list(folder.iterdir()))}")
    return cached(folder, _UNPACKED, key, fill, Voice.open)


def parts(folder: Path) -> list[Path]:
    """Return the Opus files in order."""
    return sorted(folder.glob("*.opus"), key=lambda path: int(path.stem))


def read_alignments(part: Path) -> list[dict[str, Any]]:
    """Return a part's recordings as JSON, without its audio. It may raise `Damage`."""
    path = part.with_suffix(".json.xz")
    decompressor = lzma.LZMADecompressor(memlimit=_MOST_XZ_MEMORY)
    try:
        text = decompressor.decompress(path.read_bytes(), _LARGEST_ALIGNMENTS)
    except lzma.LZMAError:
        raise Damage(f"{path.name} cannot be read") from None
    if not decompressor.eof:
        raise Damage(f"{path.name} is truncated or too large")
    with parsing():
        alignments = json.loads(text)
    require(isinstance(alignments, list) and alignments, f"{path.name} has no recordings")
    return alignments


def read_part(path: Path, sample_rate: int | None = None) -> tuple[list[Recording], int]:
    """Return the recordings in one Opus file, and their sample rate. It may raise `Damage`.

    Opus has only a few rates. A voice at another needs its `sample_rate`, and then every recording
    comes back just as long as it was.
    """
    alignments, recordings = read_alignments(path), []
    coded, coded_rate = _decoded(path, alignments, sample_rate)
    rate, start = sample_rate or coded_rate, 0
    for fields in alignments:
        end = start + _coded_length(fields["ends"][-1], rate)
        audio = _resampled(coded[start:end], coded_rate, rate, fields["ends"][-1])
        limited = audio.clip(-HIGHEST_SAMPLE, HIGHEST_SAMPLE)  # coding can overshoot a peak
        pcm = np.rint(limited * FULL_SCALE).astype(np.int16)  # `to_pcm` would wait for the compiler
        recordings.append(Recording.from_json(fields, pcm))
        start = end
    return recordings, rate


def _decoded(
    path: Path, alignments: list[dict[str, Any]], sample_rate: int | None
) -> tuple[Array, int]:
    with path.open("rb") as stream:
        if stream.read(4) != b"OggS":  # so that none of libsndfile's other readers sees it
            raise Damage(f"{path.name} is not Opus")
    try:
        header = soundfile.info(path)
    except soundfile.LibsndfileError:
        raise Damage(f"{path.name} cannot be read") from None
    rate = sample_rate or header.samplerate
    length = sum(_coded_length(fields["ends"][-1], rate) for fields in alignments)
    found = (header.subtype, header.channels, header.samplerate, header.frames)
    if found != ("OPUS", 1, _coded_rate(rate), length):
        raise Damage(f"{path.name} does not fit its alignments")
    return decode_opus(path, header.samplerate, length), header.samplerate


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
    inventory = built_in_inventory()
    with _BUILT_IN.reading(folder):
        if not is_up_to_date(folder, inventory):
            yield from analyse_parts(folder, sample_rate, inventory, progress)
            return
        decoded = in_threads(read_part, parts(folder), progress, "unpacking the voice")
        recordings = (recording for part, _ in decoded for recording in part)
        for recording, units in zip(recordings, load_measured(folder / MEASURED), strict=True):
            yield Analysis(recording, units)


def _coded_rate(sample_rate: int) -> int:
    return next((rate for rate in OPUS_RATES if rate >= sample_rate), OPUS_RATES[-1])


def _coded_length(samples: int, sample_rate: int) -> int:
    return -(-samples * _coded_rate(sample_rate) // sample_rate)  # rounded up


def _resampled(audio: Array, sample_rate: int, new_rate: int, length: int) -> Array:
    """Resample to just `length` samples, however the resampler rounds."""
    audio = resample(audio, sample_rate, new_rate)[:length]
    return audio if len(audio) == length else np.pad(audio, (0, length - len(audio)))
