"""Units that the search must do without, each named by its recording and a time inside it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.errors import UniselError
from voices.store.voice import Voice
from voices.text_files import read_unicode

_ROUNDING = 0.0006  # seconds; a start that was rounded to milliseconds still means its own unit
_LINE = re.compile(r"(.*?[^\s,;])[\s,;]+\"?(\d{1,6}(?:[.,]\d+)?)\"?(?: ?s)?")
_HEADER = re.compile(r"(?i)\W*recording\W+(?:time|seconds|source.start)\W*")
_LONGEST_LINE = 1000


class Ban(NamedTuple):
    recording: str
    time: float  # seconds


def read_bans(path: str | os.PathLike[str]) -> list[Ban]:
    """Read lines of a recording's name and a time."""
    lines = [line.strip().strip(",; \t") for line in read_unicode(Path(path)).split("\n")]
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
    samples = []
    for recording, time in bans:
        if recording not in voice.spans:
            raise UniselError(
                f"a ban names the recording {recording!r}, which this voice does not have:"
                " is it for another voice?"
            )
        start, end = voice.spans[recording]
        if not 0 <= time * voice.sample_rate < end - start:
            raise UniselError(f"a ban at {time} s lies outside the recording {recording}")
        samples.append(min(start + int((time + _ROUNDING) * voice.sample_rate), end - 1))
    return np.unique(np.searchsorted(voice.unit_starts, samples, "right") - 1).tolist()
