"""Finding the recordings, transcripts and labels of a corpus in the Festvox layout."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from costs.audio import AUDIO_SUFFIXES
from costs.errors import UniselError
from voices.files import read_text

log = logging.getLogger("unisel")

PROMPTS = "etc/txt.done.data"
_PROMPT = re.compile(r'\(\s*([^"]*[^"\s])\s*"(.*)"\s*\)')
_LABEL_SUFFIXES = (".lab", ".textgrid")


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    audio: Path
    labels: Path | None


def read_corpus(folder: Path, exclude: Sequence[str] = ()) -> tuple[list[Entry], dict[str, str]]:
    """Return the entries in name order, and why each incomplete one is left out."""
    if not folder.is_dir():
        raise UniselError(f"there is no corpus folder {folder}")
    if not (folder / PROMPTS).is_file():
        raise UniselError(f"{folder} has no {PROMPTS}: a corpus needs that and a wav folder")
    texts, left_out = _read_prompts(folder / PROMPTS)
    audio = _by_name(folder.glob("wav/*"), AUDIO_SUFFIXES)
    labels = _by_name([*folder.glob("*/*")], _LABEL_SUFFIXES, preferred="lab")

    names = texts.keys() | audio.keys()
    for pattern in exclude:
        if not any(fnmatchcase(name, pattern) for name in names):
            log.warning("no recording's name matches the exclusion %r", pattern)
    entries = []
    for name in sorted(names):
        if any(fnmatchcase(name, pattern) for pattern in exclude):
            left_out.pop(name, None)
        elif name not in audio:
            left_out[name] = "it has no audio file in wav/"
        elif name not in texts:
            left_out[name] = f"it has no transcript in {PROMPTS}"
        elif name not in left_out:
            entries.append(Entry(name, texts[name], audio[name], labels.get(name)))
    return entries, left_out


def _read_prompts(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    texts: dict[str, str] = {}
    faults = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if match := _PROMPT.fullmatch(line.strip()):
            name, text = match[1], re.sub(r"\\(.)", r"\1", match[2])
            if texts.setdefault(name, text) != text:
                faults[name] = f"it has different transcripts; one is on line {number}"
        elif line.strip():
            faults[f"{PROMPTS}, line {number}"] = 'it is not of the form ( name "text" )'
    return texts, faults


def _by_name(
    paths: Iterable[Path], suffixes: Sequence[str], preferred: str = ""
) -> dict[str, Path]:
    """Where a name has several files, the preferred folder wins, and then the earliest suffix."""
    usable = [p for p in paths if p.suffix.lower() in suffixes and not p.name.startswith(".")]
    usable.sort(key=lambda p: (p.parent.name != preferred, suffixes.index(p.suffix.lower()), p))
    return {path.stem: path for path in reversed(usable)}
