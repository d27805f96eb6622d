"""Aligning a take: finding when each phone of its transcript is said.

The corpus's own labels are used if they fit. Otherwise one of two aligners runs. pocketsphinx knows
US English, and aligns each take at once. The other learns any language from the corpus, so a take
must wait until all have been heard: see `learned`.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, digest
from voices.corpus.align import sphinx
from voices.corpus.align.hmm.features import cepstra
from voices.corpus.align.label_fit import check_fit
from voices.corpus.align.labels import read_labels, spell_the_words
from voices.corpus.read.layouts import Entry
from voices.corpus.read.reasons import Reason, TranscriptError, no_words, reason_for
from voices.language import Language, Word
from voices.language.languages import ENGLISH
from voices.store.cache.lookup import cached_rows, loose_folder
from voices.store.recording import Segment

_MOST_PHONES_A_SECOND = 33


class Aligner(NamedTuple):
    """How one corpus is aligned."""

    language: Language
    learns: bool  # if not, it is pocketsphinx
    cache: Path  # a folder that keeps pocketsphinx's slow work for a rerun
    encoding: str | None = None  # of the label files


@dataclass
class Alignment:
    """A take, and what has been found of its phones."""

    entry: Entry
    words: list[Word]
    labelled: list[Segment] = field(default_factory=list)  # the corpus's labels, if they fit
    aligned: list[Segment] = field(default_factory=list)  # the aligner's, if it was needed
    fault: Reason | None = None  # why the take cannot be used
    label_fault: str = ""  # why the corpus's labels were not used
    cepstra: Array | None = None  # what the aligner that learns will hear
    awaits_learning: bool = False

    def reject(self, reason: Reason) -> None:
        text = f"{self.label_fault}, and {reason.text}" if self.label_fault else reason.text
        self.fault = reason._replace(text=text)


def choose_aligner(
    corpus: Path, language: Language, name: str | None = None, encoding: str | None = None
) -> Aligner:
    """Without a name, choose pocketsphinx if it is installed and the language is English."""
    is_english = language.request == ENGLISH
    if name is None:
        name = "pocketsphinx" if is_english and sphinx.is_available() else "learned"
    elif name == "pocketsphinx":
        if not is_english:
            raise UniselError("pocketsphinx aligns only US English")
        if not sphinx.is_available():
            raise UniselError(
                'that aligner needs pocketsphinx: in the clone, pip install ".[sphinx]",'
                " which needs a C compiler"
            )
    elif name != "learned":
        raise UniselError(f"the aligner is learned or pocketsphinx, not {name!r}")
    cache = loose_folder(corpus.resolve(), "alignments")
    return Aligner(language, name == "learned", cache, encoding)


def find_phones(alignment: Alignment, audio: Array, sample_rate: int, aligner: Aligner) -> None:
    """Fill in an alignment from levelled audio. Raise `TranscriptError` if the words do not fit."""
    entry, words, language = alignment.entry, alignment.words, aligner.language
    duration = len(audio) / sample_rate
    if not words:
        raise no_words(language)
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise TranscriptError(f"its transcript is too long for {duration:.1f} s of audio")
    if entry.labels:
        try:
            labelled = read_labels(entry.labels, words, language, duration, aligner.encoding)
            check_fit(labelled, audio, sample_rate, language)
            alignment.labelled = labelled
        except UniselError as error:
            alignment.label_fault = reason_for(error).text
    # Labels that differ from the transcript may show an accent or a wrong word. The aligner runs on
    # those takes too, so that screening can tell which.
    is_settled = alignment.labelled and spell_the_words(alignment.labelled, words, language)
    if aligner.learns:
        alignment.cepstra, alignment.awaits_learning = cepstra(audio, sample_rate), not is_settled
    elif not is_settled:
        rows = cached_rows(
            aligner.cache / digest(entry.name),
            audio,
            f"{checksum(Path(sphinx.__file__))}{sample_rate}{words}",
            lambda: sphinx.align(audio, sample_rate, words),
        )
        alignment.aligned = [Segment(*row) for row in rows]
