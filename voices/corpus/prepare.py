"""From a corpus's entry to a levelled and aligned recording.

Whether a take is used depends on the others. So each is examined first, and read again to be
analysed if it is kept.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from costs.audio.reading import read_audio
from costs.audio.samples import resample, to_pcm
from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError, is_system_fault
from costs.common.files import checksum, digest
from voices.corpus.align import sphinx
from voices.corpus.align.cache import remembered
from voices.corpus.align.hmm.features import cepstra
from voices.corpus.align.label_fit import check_fit
from voices.corpus.align.labels import read_labels, spell_the_words
from voices.corpus.read.layouts import Entry
from voices.corpus.read.level import levelled
from voices.corpus.screen.sound import Take
from voices.language import Language, Word
from voices.language.inventory import Inventory
from voices.store.derive import Analysis, analyse
from voices.store.recording import Recording, Segment

LONGEST_TAKE = 120  # seconds; aligning takes time and memory as the square of this
_MOST_PHONES_A_SECOND = 33


class Reading(NamedTuple):
    """How a corpus is read."""

    language: Language
    learns: bool  # is the aligner the one that learns from the corpus, and not pocketsphinx?
    alignments: Path  # a folder that keeps pocketsphinx's slow work, for a rerun
    encoding: str | None = None


@dataclass
class Finding:
    entry: Entry
    words: list[Word]
    take: Take | None = None  # how it sounds, unless it is unreadable or silent
    labelled: list[Segment] = field(default_factory=list)  # the corpus's labels, if they fit
    aligned: list[Segment] = field(default_factory=list)  # the aligner's, if it was needed
    fault: str = ""  # why it cannot be used
    label_fault: str = ""  # why the corpus's labels were not used
    cepstra: Array | None = None  # for the aligner that learns, which runs once all are examined
    awaits_aligner: bool = False

    def blame(self, fault: str) -> None:
        self.fault = ", and ".join(filter(None, [self.label_fault, fault]))


def examine(entry: Entry, words: list[Word], sample_rate: int, reading: Reading) -> Finding:
    """Measure a take and find its phones."""
    finding = Finding(entry, words)
    try:
        recorded, own_rate = read_audio(entry.audio, longest=LONGEST_TAKE)
        audio = levelled(resample(recorded, own_rate, sample_rate), sample_rate)
        finding.take = Take.of(recorded, own_rate)
        _find_phones(finding, audio, sample_rate, reading)
    except UniselError as error:
        finding.blame(blame_on_file(error))
    return finding


def no_words(language: Language) -> UniselError:
    return UniselError(f"its transcript has no {language.name} words")


def blame_on_file(error: UniselError) -> str:
    """Return the reason to leave a recording out, or raise the error if the machine failed."""
    cause = error.__context__
    if isinstance(error, SystemFault) or (isinstance(cause, OSError) and is_system_fault(cause)):
        raise error
    return str(error)


def analyse_entry(finding: Finding, sample_rate: int, inventory: Inventory) -> Analysis:
    entry, segments = finding.entry, finding.labelled or finding.aligned
    pcm = to_pcm(levelled(resample(*read_audio(entry.audio), sample_rate), sample_rate))
    recording = Recording.from_segments(
        entry.name, entry.text, finding.words, segments, pcm, sample_rate
    )
    return analyse(recording, sample_rate, inventory)


def _find_phones(finding: Finding, audio: Array, sample_rate: int, reading: Reading) -> None:
    entry, words, duration = finding.entry, finding.words, len(audio) / sample_rate
    language = reading.language
    if not words:
        raise no_words(language)
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise UniselError(f"its transcript is too long for {duration:.1f} s of audio")
    if entry.labels:
        try:
            labelled = read_labels(entry.labels, words, language, duration, reading.encoding)
            check_fit(labelled, audio, sample_rate, language)
            finding.labelled = labelled
        except UniselError as error:
            finding.label_fault = blame_on_file(error)
    # Where labels stray from the transcript, the aligner tells an accent from a wrong word.
    is_settled = finding.labelled and spell_the_words(finding.labelled, words, language)
    if reading.learns:
        finding.cepstra, finding.awaits_aligner = cepstra(audio, sample_rate), not is_settled
    elif not is_settled:
        rows = remembered(
            reading.alignments / digest(entry.name),
            audio,
            f"{checksum(Path(sphinx.__file__))}{sample_rate}{words}",
            lambda: sphinx.align(audio, sample_rate, words),
        )
        finding.aligned = [Segment(*row) for row in rows]
