"""Hearing which words of a known text are said, with pocketsphinx.

Forced alignment needs the exact words. This does not: its language model is made from the text, so
it favours the text's order but can leave it and come back.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

from costs.audio.reading import sample_rate_of, stream_audio
from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, digest
from costs.common.workers import TaskPool
from voices.corpus.align.sphinx import FRAME_SECONDS, RATE, decode, variants_of
from voices.corpus.cut.passages import Heard
from voices.corpus.read.layouts import Entry
from voices.corpus.read.level import levelled
from voices.corpus.read.windows import rough_window_count, windows
from voices.language import Word
from voices.store.cache.lookup import cached_rows

_WINDOW = 30  # seconds that are heard at once
_TRIGRAMS, _DICTIONARY = "text.arpa", "text.dict"
_LINE_WORDS = 50  # ArpaBoLM takes time as the square of a line's length


def follow(
    entry: Entry, seconds: float, words: list[Word], scratch: Path, cache: Path, workers: TaskPool
) -> list[Heard]:
    """Return the words that are heard in a long recording. The model is written in `scratch`."""
    model = scratch / digest(str(words))
    if not model.exists():  # chapters may share a book's text
        _write_model(model, words)
    rate = sample_rate_of(entry.audio)
    tasks = (
        (audio, rate, start, model, cache / digest(f"{entry.name} from {start}"))
        for start, audio in windows(stream_audio(entry.audio), rate, _WINDOW)
    )
    count = rough_window_count(seconds, _WINDOW)
    found = workers.run(_hear_window, tasks, f"following {entry.name}", count)
    return [word for window in found for word in window]


def _hear_window(audio: Array, rate: int, start: float, model: Path, cached: Path) -> list[Heard]:
    key = f"{checksum(Path(__file__))}{rate}{model.name}"
    rows = cached_rows(cached, audio, key, lambda: _recognise(audio, rate, model))
    return [Heard(text, start + begins, start + ends) for text, begins, ends in rows]


def _write_model(folder: Path, words: list[Word]) -> None:
    """Make a folder with the text's pronunciations and trigrams."""
    from pocketsphinx.lm import ArpaBoLM

    folder.mkdir(parents=True)
    variants: dict[str, dict[str, Any]] = {}
    for word in dict.fromkeys(words):
        variants.setdefault(_token(word), {}).update(variants_of(word))
    with (folder / _DICTIONARY).open("w", encoding="ascii") as file:
        for token, found in variants.items():
            for number, phones in enumerate(found, start=1):
                file.write(f"{token}({number}) {phones}\n" if number > 1 else f"{token} {phones}\n")
    lines = (map(_token, words[i : i + _LINE_WORDS]) for i in range(0, len(words), _LINE_WORDS))
    model = ArpaBoLM(text="\n".join(map(" ".join, lines)), add_start=True)
    model.compute()
    with (folder / _TRIGRAMS).open("w", encoding="ascii") as file:
        model.write(file)


def _recognise(audio: Array, sample_rate: int, model: Path) -> list[Heard]:
    try:
        audio = levelled(resample(audio, sample_rate, RATE), RATE)
    except UniselError:  # it is silent
        return []
    decoder = _decoder(model)
    decode(decoder, audio)
    return [
        Heard(
            bytes.fromhex(found.word[1:].partition("(")[0]).decode(),
            found.start_frame * FRAME_SECONDS,
            (found.end_frame + 1) * FRAME_SECONDS,
        )
        for found in decoder.seg() or ()
        if found.word.startswith("w")  # and is not a silence or a noise
    ]


def _token(word: Word) -> str:
    """Spell a word in hexadecimal, since the model's files cannot hold its blanks or brackets."""
    return "w" + word.text.encode().hex()


@lru_cache(maxsize=1)
def _decoder(model: Path) -> Any:
    from pocketsphinx import Decoder

    files = {"lm": str(model / _TRIGRAMS), "dict": str(model / _DICTIONARY)}
    return Decoder(**files, fwdflat=False, bestpath=False, loglevel="FATAL")
