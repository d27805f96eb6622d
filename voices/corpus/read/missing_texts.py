"""Texts for the recordings that have none of their own: a book's, or a transcriber's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from costs.audio.reading import sample_rate_of, seconds_of, stream_audio
from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import UniselError, log
from costs.common.files import digest, is_writable, new_file, os_errors_as
from costs.common.progress import Progress
from costs.common.text_files import read_text
from voices.corpus.read import whisper
from voices.corpus.read.layouts import Corpus, Entry
from voices.corpus.read.level import levelled
from voices.corpus.read.reasons import reason_for
from voices.corpus.read.windows import LONGEST_RECORDING, LONGEST_UNCUT, rough_window_count, windows
from voices.language import Language

#: From up to 30 s of (samples,) floats at 16 kHz to what is said in them.
Transcriber = Callable[[Array], str]
_WITHOUT_TRANSCRIPTS = (
    "Put each text in a .txt file of the same name, or pass --transcribe to have Whisper write"
    " them. `unisel vc train` needs no transcripts: it gives a built-in voice this person's sound"
)


def with_missing_texts(
    corpus: Corpus, transcribe: bool | str | Transcriber, language: Language, progress: Progress
) -> Corpus:
    """Find or make texts for the untranscribed recordings, and warn of any that still lack one."""
    corpus = _with_spare_texts(corpus)
    if transcribe and corpus.untranscribed:
        if not callable(transcribe):
            model = transcribe if isinstance(transcribe, str) else whisper.DEFAULT_MODEL
            transcribe = whisper.load_whisper(model, language.code)
        return _transcribed(corpus, transcribe, progress)
    corpus = _with_book(corpus)
    if corpus.untranscribed:
        if not corpus.entries:
            raise UniselError(f"{corpus.folder} has no transcripts. {_WITHOUT_TRANSCRIPTS}")
        log.warning("some recordings have no transcript. %s", _WITHOUT_TRANSCRIPTS)
    return corpus


def _with_spare_texts(corpus: Corpus) -> Corpus:
    """Use the transcripts that an earlier build could not write beside their audio."""
    spare = _spare_folder(corpus.folder)
    paths = {name: spare / f"{name}.txt" for name in corpus.untranscribed}
    if texts := {name: read_text(path) for name, path in paths.items() if path.is_file()}:
        log.warning("using %d transcripts in %s", len(texts), spare)
    return _with_texts(corpus, texts)


def _with_book(corpus: Corpus) -> Corpus:
    """If just one text belongs to no recording, take the long recordings to be its chapters."""
    if len(corpus.lone_texts) != 1:
        return corpus
    if not (chapters := [name for name, audio in corpus.untranscribed.items() if _is_long(audio)]):
        return corpus
    ((book, path),) = corpus.lone_texts.items()
    corpus = _with_texts(corpus, dict.fromkeys(chapters, read_text(path, corpus.encoding)))
    del corpus.left_out[book]
    log.warning(
        "taking %s as the long recordings' text; if it is not, pass --transcribe", path.name
    )
    return corpus


def _transcribed(corpus: Corpus, transcribe: Transcriber, progress: Progress) -> Corpus:
    missing, spare = corpus.untranscribed, _spare_folder(corpus.folder)
    texts, failures, places = {}, {}, set()
    for name, audio in progress(missing.items(), "transcribing", len(missing)):
        try:
            texts[name] = _transcript(audio, transcribe, progress)
        except UniselError as error:
            failures[name] = reason_for(error).text
            continue
        beside = _save(texts[name], audio, spare / f"{name}.txt", corpus.encoding)
        places.add(str(corpus.folder if beside else spare))
    for place in sorted(places):
        log.warning("wrote transcripts as .txt files in %s: correct any and build again", place)
    return _with_texts(replace(corpus, left_out=corpus.left_out | failures), texts)


def _with_texts(corpus: Corpus, texts: dict[str, str]) -> Corpus:
    added = [Entry(name, text.strip(), corpus.untranscribed[name]) for name, text in texts.items()]
    return replace(
        corpus,
        entries=sorted([*corpus.entries, *added], key=lambda entry: entry.name),
        left_out={name: why for name, why in corpus.left_out.items() if name not in texts},
        untranscribed={n: path for n, path in corpus.untranscribed.items() if n not in texts},
    )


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
    count = rough_window_count(seconds, whisper.LONGEST_WINDOW)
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
        # A rerun would read the file in --encoding, unless a byte-order mark says that it is UTF-8.
        draft.write_text(f"{text}\n", encoding="utf-8-sig" if encoding else "utf-8")
    return beside
