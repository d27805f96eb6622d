"""The files that labels come in: Festvox .lab files and Praat TextGrids.

TextGrids are read with praatio, because textgrid fails on the short format with a point tier, and
on UTF-16 without a byte-order mark.
"""

import json
import re
from pathlib import Path

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from costs.common.errors import UniselError
from costs.common.text_files import decode, read_bytes, read_text

SILENCES = frozenset(
    "PAU SIL SP H# SSIL BRTH <SIL> <EPS> <P> <P:> <S> </S> SILENCE _ #".split()
) | {""}
Labels = list[tuple[str, float]]  # each label, and the second at which it ends
# A line's second field is a colour in Festvox's labels, such as 125, but a long time in HTS's.
_COLOUR_DIGITS = 3
_TRANSCRIPT_TIERS = ("sentence", "utterance", "transcri", "text", "ort", "word")


def has_phones(path: Path, encoding: str | None) -> bool:
    """Does the file hold phone labels? A .lab file or a TextGrid may hold only a transcript."""
    if path.suffix.lower() == ".textgrid":
        return any(map(_is_phone_tier, _tiers(path, encoding)))
    timed = r"(?m)^\s*(?:#|[\d.]+\s+[\d.]+\s+\S+)\s*$"
    return path.suffix.lower() == ".lab" and bool(re.search(timed, read_text(path, encoding)))


def read_phones(path: Path, encoding: str | None) -> Labels:
    if path.suffix.lower() == ".lab":
        return _read_lab(path, encoding)
    tiers = _tiers(path, encoding)
    if len(names := list(filter(_is_phone_tier, tiers))) != 1:
        raise UniselError(f"{path.name} must have one tier of phones, but has {len(names)}")
    return tiers[names[0]]


def grid_transcript(path: Path, encoding: str | None) -> str | None:
    """Return the text of a TextGrid's sentence tier, or else of its word tier."""
    tiers = {n: tier for n, tier in _tiers(path, encoding).items() if not _is_phone_tier(n)}
    names = [name for wanted in _TRANSCRIPT_TIERS for name in tiers if wanted in name]
    if len(tiers) == 1:  # whatever it is called
        names = list(tiers)
    for name in names:
        if words := [label for label, _ in tiers[name] if label.upper() not in SILENCES]:
            return " ".join(words)
    return None


def _is_phone_tier(name: str) -> bool:
    return "phon" in name or name == "segments"


def _read_lab(path: Path, encoding: str | None) -> Labels:
    lines = [line.split() for line in read_text(path, encoding).split("\n")]
    body = lines.index(["#"]) + 1 if ["#"] in lines else 0
    labels = []
    for number, fields in enumerate(lines[body:], start=body + 1):
        try:
            if len(fields) > 2 and fields[1].isdecimal() and len(fields[1]) > _COLOUR_DIGITS:
                raise UniselError(f"{path.name} has HTS's labels, which count in units of 100 ns")
            if fields:
                labels.append((fields[2], float(fields[0])))
        except IndexError, ValueError:
            raise UniselError(f"line {number} of {path.name} is not 'END COLOUR PHONE'") from None
    return labels


def _tiers(path: Path, encoding: str | None) -> dict[str, Labels]:
    """Return the interval tiers by lower-case name. A gap between intervals gets an empty label."""
    data = read_bytes(path)
    # Like JSON, a TextGrid starts in ASCII and is UTF-8 or UTF-16, so the same test tells which.
    unicode = json.detect_encoding(data)
    text = decode(data, path.name, encoding if unicode == "utf-8" else unicode)
    try:
        tiers = parseTextgridStr(text + "\n", includeEmptyIntervals=True)["tiers"]
        return {
            tier["name"].lower(): [
                label
                for start, end, mark in tier["entries"]
                for label in (("", float(start)), (mark, float(end)))
            ]
            for tier in tiers
            if tier["class"] == "IntervalTier"
        }
    except PraatioException, ValueError, LookupError, AttributeError, TypeError:
        raise UniselError(f"{path.name} cannot be read as a TextGrid") from None
