"""Cutting long recordings into sentences, which are then takes like any others.

The audio is streamed twice: once to hear where each sentence is, and once to copy it out.
"""

from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from scipy.io import wavfile

from costs.audio.reading import sample_rate_of, seconds_of, stream_audio
from costs.common.errors import UniselError
from costs.common.files import digest
from costs.common.workers import TaskPool
from voices.corpus.align.aligner import Aligner
from voices.corpus.cut import hmm_follower, sphinx_follower
from voices.corpus.cut.passages import Passage, find_passages
from voices.corpus.read import windows
from voices.corpus.read.layouts import Entry
from voices.corpus.read.reasons import Reason, no_words, reason_for
from voices.language import Word, words_of
from voices.language.front_end import UserLexicon
from voices.language.text.reading import sentences

_QUOTED_WORDS = 6
Take = tuple[Entry, list[Word]]  # a short recording, and the words of its transcript


class Cut(NamedTuple):
    takes: list[Take]
    left_out: dict[str, Reason]  # recordings, or parts of them
    unmatched: list[Entry]  # long recordings in which nothing follows the text


def cut_into_takes(
    entries: list[Entry], lexicon: UserLexicon, pieces: Path, aligner: Aligner, workers: TaskPool
) -> Cut:
    """Keep a short recording whole. Write the sentences of a long one to the folder `pieces`."""
    cut = Cut([], {}, [])
    for entry in entries:
        try:
            seconds = seconds_of(entry.audio, longest=windows.LONGEST_RECORDING)
            if seconds <= (windows.LONGEST_TAKE if entry.labels else windows.LONGEST_UNCUT):
                cut.takes.append((entry, words_of(entry.text, lexicon, aligner.language)))
                continue
            words, written = _read(entry.text, lexicon)
            if aligner.learns:
                heard = hmm_follower.follow(entry, words, aligner.language, workers.progress)
            else:
                heard = sphinx_follower.follow(
                    entry, seconds, words, pieces, aligner.cache, workers
                )
            passages = find_passages(heard, words, seconds)
            if any(passage.words for passage in passages):
                cut.takes.extend(_copy_out(entry, passages, words, written, pieces))
                cut.left_out.update(_losses(entry.name, passages, words))
            else:
                cut.unmatched.append(entry)
        except UniselError as error:
            cut.left_out[entry.name] = reason_for(error)
    return cut


def _read(text: str, lexicon: UserLexicon) -> tuple[list[Word], list[str]]:
    """Return the text's words, and each one's share of the text as it is written."""
    read = list(sentences(lexicon.language.scan(text, lexicon), lexicon.language))
    if not read:
        raise no_words(lexicon.language)
    words = [word for sentence in read for word in sentence.words]
    return words, [cue.written for sentence in read for cue in sentence.cues]


def _copy_out(
    entry: Entry, passages: list[Passage], words: list[Word], written: list[str], folder: Path
) -> list[Take]:
    found = [(start, end, said) for start, end, said in passages if said]
    rate = sample_rate_of(entry.audio)
    spans = [(start, end) for start, end, _ in found]
    sounds = windows.excerpts(stream_audio(entry.audio), rate, spans)
    takes = []
    folder.mkdir(exist_ok=True)
    for (start, end, said), audio in zip(found, sounds, strict=True):
        name = windows.timed_name(entry.name, start, end)
        wavfile.write(path := folder / f"{digest(name)}.wav", rate, audio)
        text = " ".join("".join(written[said.start : said.stop]).split())
        *others, last = words[said.start : said.stop]
        closed = last._replace(punctuation=last.punctuation or ",")
        takes.append((Entry(name, text, path), [*others, closed]))
    return takes


def _losses(name: str, passages: list[Passage], words: list[Word]) -> dict[str, Reason]:
    """Give the times of speech that is not in the text, and of text that is not in the speech."""
    lost = {}
    for follows_text, group in groupby(passages, key=lambda passage: bool(passage.words)):
        if not follows_text:
            strays = list(group)
            stretch = windows.timed_name(name, strays[0].start, strays[-1].end)
            lost[stretch] = Reason("what is said here does not follow the text")
    for before, after in pairwise(passages):
        if before.words and after.words and before.words.stop < after.words.start:
            skipped = words[before.words.stop : after.words.start]
            quoted = " ".join(word.text for word in skipped[:_QUOTED_WORDS])
            lost[windows.timed_name(name, before.end, after.start)] = Reason(
                f'the reading skips the text from "{quoted}" (words: {len(skipped)})'
            )
    return lost
