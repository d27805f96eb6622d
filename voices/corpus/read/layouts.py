"""Finding the recordings of a corpus, and the transcript and labels of each."""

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

PROMPTS = "etc/txt.done.data"
_LISTS = {"txt.done.data": read_prompts, "metadata.csv": read_metadata}
_PARTNER_SUFFIXES = (".txt", ".lab", ".textgrid")  # of files with a transcript or labels
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d+")  # as a spreadsheet shows a long number
_LICENCES = ("copying", "license", "licence")


@dataclass(frozen=True)
class Entry:
    """One recording of a corpus."""

    name: str
    text: str
    audio: Path
    labels: Path | None = None  # a file with the times of its phones


@dataclass(frozen=True)
class Corpus:
    folder: Path
    encoding: str | None  # of its text files, if that is not UTF-8
    entries: list[Entry]  # in name order
    left_out: dict[str, str]  # the reason, for each name that has no entry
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
    named = _audio_by_name(listed, audio)
    lone = {} if listed.texts else _without_audio(partners, audio)
    named |= {name: [] for name in lone}

    excluded = matching(named, exclude)
    entries, untranscribed = [], {}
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
                left_out[name], untranscribed[name] = "it has no transcript", path
        except UniselError as error:
            left_out[name] = str(error)
    licences = [p for p in paths if p.parent == folder and p.name.lower().startswith(_LICENCES)]
    left_out = {name: why for name, why in left_out.items() if name not in excluded}
    lone_texts = {n: p for n, p in lone.items() if n not in excluded and p.suffix.lower() == ".txt"}
    return Corpus(folder, encoding, entries, left_out, licences, untranscribed, lone_texts)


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


def _audio_by_name(listed: Transcripts, audio: FileIndex) -> dict[str, list[Path]]:
    """Return the audio files that each listed name could mean, and the rest by their own names."""
    named = {name: audio.called(name) for name in listed.texts}
    claimed = {path.with_suffix("") for found in named.values() for path in found}
    for name, found in audio.by_name().items():
        if found[0].with_suffix("") not in claimed:
            named.setdefault(name, found)
    return named


def _without_audio(partners: FileIndex, audio: FileIndex) -> dict[str, Path]:
    """Return the transcripts and labels that belong to no audio file."""
    return {
        name: path
        for name, (path, *_) in partners.by_name().items()
        if not path.name.lower().startswith(("readme", *_LICENCES)) and not audio.called(path.stem)
    }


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
    """Take the labels from the partner files, and the text too unless the list gave one."""
    labels = next((path for path in partners if has_phones(path, encoding)), None)
    for path in partners:
        if text is None and path.suffix.lower() == ".textgrid":
            text = grid_transcript(path, encoding)
        elif text is None and not has_phones(path, encoding):
            text = read_text(path, encoding).strip()
    return None if text is None else Entry(name, text, audio, labels)
