"""From a corpus's entry to a levelled and aligned recording.

Whether a take is used depends on the others. So each is examined first, and read again to be
analysed if it is kept.
"""

from dataclasses import dataclass, field
from pathlib import Path

from costs.audio import resample, to_pcm
from costs.audio_files import read_audio
from costs.errors import SystemFault, UniselError, is_system_fault
from costs.kernel import Array
from voices.cache import digest
from voices.corpus import aligner
from voices.corpus.label_fit import check_fit
from voices.corpus.labels import read_labels, spell_the_words
from voices.corpus.layouts import Entry
from voices.corpus.level import levelled
from voices.corpus.remembered import remembered
from voices.corpus.screening import Take
from voices.files import checksum
from voices.language import Word
from voices.language.inventory import Inventory
from voices.store.derive import Analysis, analyse
from voices.store.recording import Recording, Segment

LONGEST_TAKE = 120  # seconds; aligning takes time and memory as the square of this
_MOST_PHONES_A_SECOND = 33


@dataclass
class Finding:
    entry: Entry
    words: list[Word]
    take: Take | None = None  # how it sounds, unless it is unreadable or silent
    labelled: list[Segment] = field(default_factory=list)  # the corpus's labels, if they fit
    aligned: list[Segment] = field(default_factory=list)  # the aligner's, if it was needed
    fault: str = ""  # why it cannot be used
    label_fault: str = ""  # why the corpus's labels were not used


def examine(
    entry: Entry, words: list[Word], sample_rate: int, encoding: str | None, alignments: Path
) -> Finding:
    """Measure a take and find its phones. `alignments` keeps those that are made, for a rerun."""
    finding = Finding(entry, words)
    try:
        recorded, own_rate = read_audio(entry.audio, longest=LONGEST_TAKE)
        audio = levelled(resample(recorded, own_rate, sample_rate), sample_rate)
        finding.take = Take.of(recorded, own_rate)
        _find_phones(finding, audio, sample_rate, encoding, alignments)
    except UniselError as error:
        finding.fault = ", and ".join(filter(None, [finding.label_fault, blame_on_file(error)]))
    return finding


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


def _find_phones(
    finding: Finding, audio: Array, sample_rate: int, encoding: str | None, alignments: Path
) -> None:
    entry, words, duration = finding.entry, finding.words, len(audio) / sample_rate
    if not words:
        raise UniselError("its transcript has no English words")
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise UniselError(f"its transcript is too long for {duration:.1f} s of audio")
    if entry.labels:
        try:
            labelled = read_labels(entry.labels, words, duration, encoding)
            check_fit(labelled, audio, sample_rate)
            finding.labelled = labelled
        except UniselError as error:
            finding.label_fault = blame_on_file(error)
    # Where labels stray from the transcript, the aligner tells an accent from a wrong word.
    if finding.labelled and (spell_the_words(finding.labelled, words) or not aligner.has_aligner()):
        return
    rows = remembered(
        alignments / digest(entry.name),
        audio,
        f"{checksum(Path(aligner.__file__))}{sample_rate}{words}",
        lambda: aligner.align(audio, sample_rate, words),
    )
    finding.aligned = [Segment(*row) for row in rows]
