"""The slow work on each take, which is done in worker processes.

Whether a take is kept depends on the others, and a corpus may not fit in memory. So a take is read
twice: once to be aligned and measured for screening, and again to be analysed if it is kept.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from costs.audio.reading import read_audio, sample_rate_of
from costs.audio.samples import resample, to_pcm
from costs.common.errors import UniselError
from costs.common.workers import TaskPool
from voices.corpus.align.aligner import Aligner, Alignment, find_phones
from voices.corpus.align.learned import align_together
from voices.corpus.cut.cutting import Take
from voices.corpus.read.layouts import Entry
from voices.corpus.read.level import levelled
from voices.corpus.read.reasons import reason_for
from voices.corpus.read.windows import LONGEST_TAKE
from voices.corpus.screen.sound import Profile
from voices.language import Word
from voices.language.inventory import Inventory
from voices.store.checks import SAMPLE_RATES
from voices.store.derive import Analysis, analyse
from voices.store.recording import Recording


def commonest_rate(entries: list[Entry]) -> int:
    """Return the commonest sample rate, or the nearest that a voice may have."""
    rates: Counter[int] = Counter()
    for entry in entries:
        with suppress(UniselError):  # it is reported when it is read
            rates[sample_rate_of(entry.audio)] += 1
    commonest = max(rates, key=lambda rate: (rates[rate], rate), default=0)
    return min(max(commonest, SAMPLE_RATES[0]), SAMPLE_RATES[-1])


def align_takes(
    takes: list[Take], sample_rate: int, aligner: Aligner, workers: TaskPool
) -> tuple[list[Alignment], dict[str, Profile]]:
    """Return each take's alignment, and how each readable one sounds, by its name."""
    tasks = [(entry, words, sample_rate, aligner) for entry, words in takes]
    found = list(workers.run(examine, tasks, "checking", len(tasks)))
    alignments = [alignment for alignment, _ in found]
    align_together(alignments, aligner.language, workers.progress)
    return alignments, {alignment.entry.name: profile for alignment, profile in found if profile}


def examine(
    entry: Entry, words: list[Word], sample_rate: int, aligner: Aligner
) -> tuple[Alignment, Profile | None]:
    """Find a take's phones, and measure its sound unless it is unreadable or silent."""
    alignment, profile = Alignment(entry, words), None
    try:
        recorded, own_rate = read_audio(entry.audio, longest=LONGEST_TAKE)
        audio = levelled(resample(recorded, own_rate, sample_rate), sample_rate)
        profile = Profile.of(recorded, own_rate)
        find_phones(alignment, audio, sample_rate, aligner)
    except UniselError as error:
        alignment.reject(reason_for(error))
    return alignment, profile


def analyse_takes(
    kept: list[Alignment], sample_rate: int, inventory: Inventory, workers: TaskPool
) -> Iterable[Analysis]:
    """Yield each take's levelled audio, with its units and their measures."""
    tasks = ((alignment, sample_rate, inventory) for alignment in kept)
    return workers.run(_analyse_take, tasks, "analysing", len(kept))


def _analyse_take(alignment: Alignment, sample_rate: int, inventory: Inventory) -> Analysis:
    entry, segments = alignment.entry, alignment.labelled or alignment.aligned
    pcm = to_pcm(levelled(resample(*read_audio(entry.audio), sample_rate), sample_rate))
    recording = Recording.from_segments(
        entry.name, entry.text, alignment.words, segments, pcm, sample_rate
    )
    return analyse(recording, sample_rate, inventory)
