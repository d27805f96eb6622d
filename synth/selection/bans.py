"""Units that the search must do without, each named by its recording and a time inside it."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.common.errors import UniselError
from costs.common.text_files import as_pairs, read_unicode
from voices.store.voice import Voice

_ROUNDING = 0.0006  # seconds; a start that was rounded to milliseconds still means its own unit
_LINE = re.compile(r"(.*?[^\s,;])[\s,;]+\"?(\d{1,6}(?:[.,]\d+)?)\"?(?: ?s)?")
_TIME_TITLE = "(?:time|seconds|source.start)"
_HEADER = re.compile(rf"(?i)\W*recording\W+{_TIME_TITLE}\W*")
_LONGEST_LINE = 1000


class Ban(NamedTuple):
    recording: str
    time: float  # seconds


BanSource = str | os.PathLike[str] | Iterable[tuple[str, float]]


def listed_bans(bans: BanSource) -> list[Ban]:
    """Return the bans in a file, or in (recording, seconds) pairs."""
    return read_bans(bans) if isinstance(bans, str | os.PathLike) else [Ban(*ban) for ban in bans]


def read_bans(path: str | os.PathLike[str]) -> list[Ban]:
    """Read lines of a recording's name and a time.

    >>> _ = Path("bans.txt").write_text("lj_0042 1.25  # a click")
    >>> read_bans("bans.txt")
    [Ban(recording='lj_0042', time=1.25)]
    """
    lines = as_pairs(read_unicode(Path(path)).split("\n"), "recording", _TIME_TITLE)
    lines = [line.strip().strip(",; \t") for line in lines]
    header = next((n for n, line in enumerate(lines, start=1) if _HEADER.fullmatch(line)), 0)
    bans = []
    for number, line in enumerate(lines, start=1):
        entry = len(line) < _LONGEST_LINE and _LINE.fullmatch(line.partition(" # ")[0].rstrip())
        title = number <= header and not entry
        if not line or line.startswith("#") or title:
            continue
        if not entry:
            raise UniselError(
                f"line {number} of {path} needs a recording and a time, as in: lj_0042 1.25"
            )
        bans.append(Ban(entry[1].strip('"'), float(entry[2].replace(",", "."))))
    return bans


def banned_units(voice: Voice, bans: Iterable[tuple[str, float]]) -> list[int]:
    """Return the numbers of the units in which (recording, seconds) pairs lie, in order."""
    samples = []
    for written, time in bans:
        if (recording := recording_called(written, voice.spans)) is None:
            raise UniselError(
                f"a ban names the recording {written!r}, which this voice does not have:"
                " is it for another voice?"
            )
        start, end = voice.spans[recording]
        if not 0 <= time * voice.sample_rate < end - start:
            raise UniselError(f"a ban at {time} s lies outside the recording {recording}")
        samples.append(min(start + int((time + _ROUNDING) * voice.sample_rate), end - 1))
    return np.unique(np.searchsorted(voice.unit_starts, samples, "right") - 1).tolist()


def recording_called(name: str, names: Collection[str]) -> str | None:
    """A spreadsheet saves the name 0001 as 1, so a number may lack its leading zeros."""
    if name in names:
        return name
    if not str(name).isdecimal():
        return None
    padded = [n for n in names if n.isdecimal() and n.lstrip("0") == str(name).lstrip("0")]
    return padded[0] if len(padded) == 1 else None
