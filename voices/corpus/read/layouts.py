"""Finding the recordings of a corpus, and the transcript and labels of each."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from costs.audio.reading import AUDIO_SUFFIXES
from costs.common.errors import UniselError
from costs.common.text_files import read_text
from voices.corpus.read.file_index import FileIndex, matching, visible_files
from voices.corpus.read.label_files import grid_transcript, has_phones
from voices.corpus.read.transcript_lists import Transcripts, read_metadata, read_prompts

log = logging.getLogger("unisel")

PROMPTS = "etc/txt.done.data"
NO_TRANSCRIPT = "it has no transcript"
_LISTS = {"txt.done.data": read_prompts, "metadata.csv": read_metadata}
_PARTNER_SUFFIXES = (".txt", ".lab", ".textgrid")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d+")  # as a spreadsheet shows a long number
_LICENCES = ("copying", "license", "licence")


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    audio: Path
    labels: Path | None


@dataclass(frozen=True)
class Corpus:
    entries: list[Entry]  # in name order
    left_out: dict[str, str]  # why each other name has no entry
    licences: list[Path]
    untranscribed: dict[str, Path]  # the audio of those that are left out for lack of a text
    lone_texts: dict[str, Path]  # the text files of those that are left out for lack of audio


def read_corpus(folder: Path, exclude: Sequence[str] = (), encoding: str | None = None) -> Corpus:
    """Read a corpus in any layout. `exclude` has glob patterns for names to pass over."""
    if not folder.is_dir():
        raise UniselError(f"there is no corpus folder {folder}")
    paths = visible_files(folder)
    listed = _listed_transcripts(folder, paths, encoding)
    audio = FileIndex(folder, paths, AUDIO_SUFFIXES)
    partners = FileIndex(folder, paths, _PARTNER_SUFFIXES)

    _restore_zeros(listed, audio)
    left_out = dict(listed.faults)
    named = {name: audio.called(name) for name in listed.texts}
    claimed = {path.with_suffix("") for found in named.values() for path in found}
    for name, found in audio.by_name().items():
        if found[0].with_suffix("") not in claimed:
            named.setdefault(name, found)
    lone_texts, untranscribed = {}, {}
    if not listed.texts:
        for name, found in partners.by_name().items():
            note = found[0].name.lower().startswith(("readme", *_LICENCES))
            if not note and not audio.called(found[0].stem):
                named[name] = []
                if found[0].suffix.lower() == ".txt":
                    lone_texts[name] = found[0]

    excluded = matching(named, exclude)
    entries = []
    for name in sorted(named.keys() - excluded - left_out.keys()):
        try:
            if not named[name]:
                raise UniselError("it has no audio file")
            if len({path.parent for path in named[name]}) > 1:
                raise UniselError(f"it could be any of {', '.join(map(str, named[name][:3]))}")
            path = named[name][0]
            others = partners.beside(path, anywhere=audio.is_unique(path))
            if entry := _entry(name, listed.texts.get(name), path, others, encoding):
                entries.append(entry)
            else:
                left_out[name], untranscribed[name] = NO_TRANSCRIPT, path
        except UniselError as error:
            left_out[name] = str(error)
    licences = [p for p in paths if p.parent == folder and p.name.lower().startswith(_LICENCES)]
    left_out = {name: why for name, why in left_out.items() if name not in excluded}
    lone_texts = {name: path for name, path in lone_texts.items() if name not in excluded}
    return Corpus(entries, left_out, licences, untranscribed, lone_texts)


def _listed_transcripts(folder: Path, paths: list[Path], encoding: str | None) -> Transcripts:
    """Read the folder's own list of transcripts, or else the only one further down."""
    lists = [path for path in paths if path.name.lower() in _LISTS]
    own = [path for path in lists if path.parent in (folder, folder / "etc")]
    if not own and len(lists) > 1:
        raise UniselError(
            f"{folder} holds several corpora, as {lists[0]} and {lists[1]} show: name one"
        )
    listed = Transcripts()
    for path in (own or lists)[:1]:
        _LISTS[path.name.lower()](path, encoding, listed)
    return listed


def _restore_zeros(listed: Transcripts, audio: FileIndex) -> None:
    """A spreadsheet takes the name 0001 for a number, and saves it as 1. Give the zeros back."""
    for name in [name for name in listed.texts if not audio.called(name)]:
        padded = audio.zero_padded(name) if name.isdecimal() else []
        padded = [stem for stem in padded if stem not in listed.texts]
        if len(padded) == 1:
            listed.texts[padded[0]] = listed.texts.pop(name)
            if name in listed.faults:
                listed.faults[padded[0]] = listed.faults.pop(name)
        elif padded or _SCIENTIFIC.fullmatch(name):
            listed.faults[name] = (
                f"a spreadsheet seems to have made a number of {' or '.join(padded) or 'its name'}:"
                " format the column as text, and type the name again"
            )


def _entry(
    name: str, text: str | None, audio: Path, partners: list[Path], encoding: str | None
) -> Entry | None:
    labels = next((path for path in partners if has_phones(path, encoding)), None)
    for path in partners:
        if text is None and path.suffix.lower() == ".textgrid":
            text = grid_transcript(path, encoding)
        elif text is None and not has_phones(path, encoding):
            text = read_text(path, encoding).strip()
    return None if text is None else Entry(name, text, audio, labels)
