"""The one file in which a voice is shared: a flat ZIP of a packed voice, and its limits.

It may come from anyone, and a small file could unpack into a full disk. So its members are never
trusted for their names, kinds or sizes.
"""

import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from costs.common.errors import UniselError
from costs.common.formats import Damage, Format
from costs.common.zips import TooLarge, copy_member, open_zip
from voices.store.ownership import LICENCE_NAME
from voices.store.recording import Recording

FORMAT = Format(
    "exported voice", version=1, if_damaged="{name} is damaged ({cause}): ask for a new copy"
)
HEADER = "export.json"
NOTICE = "README.txt"
MOST_MEMBERS = 2000
MOST_BYTES = 10**9  # of all the members
MOST_BYTES_OF_TEXT = 10**6  # of the header, the notice or a licence
_DATA_NAME = re.compile(r"[0-9]{2,4}\.(?:opus|json\.xz)|[a-z0-9_]{1,40}\.npy")
MOST_RECORDINGS = 50_000
MOST_AUDIO_BYTES = 2 * 10**9  # unpacked: 11 hours at 24 kHz
MOST_PHONES = 1_000_000
MOST_CHARACTERS = 20_000_000  # of names, transcripts and words
LONGEST_RECORDING = 150  # seconds
#: A terminal that printed these could take them as commands.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_archive(files: Iterable[Path], path: Path) -> None:
    """Store the files under their bare names, with no dates or owners."""
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(files):
            coded = file.suffix in (".opus", ".xz")
            method = zipfile.ZIP_STORED if coded else zipfile.ZIP_DEFLATED
            member = zipfile.ZipInfo(file.name)
            member.external_attr = 0o644 << 16  # the permissions that unzip will give it
            archive.writestr(member, file.read_bytes(), method)
        _check_members(archive.infolist())


def is_archive(path: Path) -> bool:
    with suppress(Damage), path.open("rb") as file:
        return HEADER in open_zip(file, MOST_MEMBERS).namelist()
    return False


def extract(path: Path, folder: Path) -> None:
    """Put the members in an empty folder, as plain files. Call this inside `FORMAT.reading`."""
    with path.open("rb") as file:
        try:
            archive = open_zip(file, MOST_MEMBERS) if file.read(2) == b"PK" else None
        except TooLarge:
            raise _too_large(MOST_MEMBERS, "files") from None
        if not archive or HEADER not in archive.namelist():
            raise UniselError(f"{path} is not an exported voice: `unisel voice export` makes one")
        _check_members(archive.infolist())
        for name in archive.namelist():
            with (folder / name).open("xb") as copy:
                copy_member(archive, name, MOST_BYTES, copy)


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    _require_at_most(len(members), MOST_MEMBERS, "files")
    _require_at_most(sum(member.file_size for member in members), MOST_BYTES, "bytes of files")
    if len({member.filename.casefold() for member in members}) < len(members):
        raise Damage("two of its files have one name")
    for member in members:
        name = member.filename
        if name in (HEADER, NOTICE) or LICENCE_NAME.fullmatch(name):
            _require_at_most(member.file_size, MOST_BYTES_OF_TEXT, f"bytes in {name}")
        elif not _DATA_NAME.fullmatch(name):
            raise Damage(f"{name[:80]!r} is no part of a voice")


def within_limits(recordings: Iterable[Recording], sample_rate: int) -> list[Recording]:
    """Return the recordings as a list, or refuse as soon as they pass a limit."""
    gathered = []
    audio_bytes = phones = characters = 0
    for recording in recordings:
        if CONTROL_CHARACTERS.search(name := recording.name):
            raise UniselError(
                f"the voice cannot be shared: {name[:80]!r} is no name for a recording"
            )
        gathered.append(recording)
        audio_bytes += recording.audio.nbytes
        words = recording.words
        phones += max(len(recording.ends), sum(len(word.phones) or 1 for word in words))
        characters += len(recording.name) + len(recording.text)
        characters += sum(len(word.text) for word in words)
        _require_at_most(len(gathered), MOST_RECORDINGS, "recordings")
        _require_at_most(len(recording.audio) / sample_rate, LONGEST_RECORDING, "s in a recording")
        _require_at_most(audio_bytes, MOST_AUDIO_BYTES, "bytes of unpacked audio")
        _require_at_most(phones, MOST_PHONES, "phones")
        _require_at_most(characters, MOST_CHARACTERS, "characters of text")
    return gathered


def _require_at_most(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise _too_large(limit, what)


def _too_large(limit: int, what: str) -> UniselError:
    return UniselError(f"the voice is too large to share: the limit is {limit:,} {what}")
