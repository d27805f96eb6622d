"""Texts for the recordings that have none of their own: a book's, or a transcriber's."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from costs.audio.reading import sample_rate_of, seconds_of, stream_audio
from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import digest, new_file, os_errors_as
from costs.common.progress import Progress
from costs.common.scratch import is_writable
from costs.common.text_files import read_text
from voices.corpus.cut.cutting import LONGEST_UNCUT
from voices.corpus.prepare import blame_on_file
from voices.corpus.read import whisper
from voices.corpus.read.layouts import Corpus, Entry
from voices.corpus.read.level import levelled
from voices.corpus.read.windows import LONGEST_RECORDING, windows
from voices.language import Language

log = logging.getLogger("unisel")

#: From up to 30 s of (samples,) floats at 16 kHz to what is said in them.
Transcriber = Callable[[Array], str]


def with_missing_texts(
    folder: Path,
    corpus: Corpus,
    transcribe: bool | str | Transcriber,
    language: Language,
    encoding: str | None,
    progress: Progress,
) -> tuple[list[Entry], dict[str, str]]:
    """Return the entries of the corpus in `folder`, and the reason for each other name."""
    left_out, texts = dict(corpus.left_out), {}
    spare = _spare_folder(folder)
    for name in corpus.untranscribed:
        if (spare / f"{name}.txt").is_file():
            texts[name] = read_text(spare / f"{name}.txt")
    if texts:
        log.warning("using %d transcripts in %s", len(texts), spare)
    missing = {name: path for name, path in corpus.untranscribed.items() if name not in texts}

    if transcribe and missing:
        if not callable(transcribe):
            model = transcribe if isinstance(transcribe, str) else whisper.DEFAULT_MODEL
            transcribe = whisper.load_whisper(model, language.code)
        places = set()
        for name, audio in progress(missing.items(), "transcribing", len(missing)):
            try:
                texts[name] = _transcript(audio, transcribe, progress)
            except UniselError as error:
                left_out[name] = blame_on_file(error)
                continue
            beside = _save(texts[name], audio, spare / f"{name}.txt", encoding)
            places.add(str(folder if beside else spare))
        for place in sorted(places):
            log.warning("wrote transcripts as .txt files in %s: correct any and build again", place)
    elif len(corpus.lone_texts) == 1:  # a book, of which the long recordings are chapters
        ((book, path),) = corpus.lone_texts.items()
        if chapters := [name for name, audio in missing.items() if _is_long(audio)]:
            texts |= dict.fromkeys(chapters, read_text(path, encoding))
            del left_out[book]
            log.warning(
                "taking %s as the long recordings' text; if it is not, pass --transcribe", path.name
            )

    added = [
        Entry(name, text.strip(), corpus.untranscribed[name], None) for name, text in texts.items()
    ]
    entries = sorted([*corpus.entries, *added], key=lambda entry: entry.name)
    return entries, {name: reason for name, reason in left_out.items() if name not in texts}


def _spare_folder(corpus: Path) -> Path:
    """Return where a read-only corpus's transcripts go. In the cache, corrections could be lost."""
    corpus = corpus.resolve()
    name = f"{corpus.name}-{digest(str(corpus))[:8]}"
    return platformdirs.user_data_path("unisel") / "transcripts" / name


def _is_long(audio: Path) -> bool:
    with suppress(UniselError):
        return seconds_of(audio) > LONGEST_UNCUT
    return False


def _transcript(path: Path, transcribe: Transcriber, progress: Progress) -> str:
    seconds, rate = seconds_of(path, longest=LONGEST_RECORDING), sample_rate_of(path)
    parts = (audio for _, audio in windows(stream_audio(path), rate, whisper.LONGEST_WINDOW))
    count = round(seconds / (0.75 * whisper.LONGEST_WINDOW))  # roughly
    lines = []
    for audio in progress(parts, path.name, count) if count > 1 else parts:
        try:
            speech = levelled(resample(audio, rate, whisper.RATE), whisper.RATE)
        except UniselError:
            continue  # it is silent, and Whisper would make up words
        lines.append(transcribe(speech).strip())
    if not any(lines):
        raise UniselError("no words were heard in it" if lines else "it is silent")
    return "\n".join(filter(None, lines))


def _save(text: str, audio: Path, spare: Path, encoding: str | None) -> bool:
    """Write a transcript beside its audio and return True, or else write it to `spare`."""
    path = audio.with_suffix(".txt")
    with os_errors_as(f"cannot write the transcript of {audio}"):
        beside = not (path.exists() or path.is_symlink()) and is_writable(path.parent)
        if not beside:
            spare.parent.mkdir(parents=True, exist_ok=True)
    with new_file(path if beside else spare) as draft:
        # A rerun reads it as it does the user's own, in --encoding unless it starts with a BOM.
        draft.write_text(f"{text}\n", encoding="utf-8-sig" if encoding else "utf-8")
    return beside
