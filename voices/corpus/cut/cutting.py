"""Cutting long recordings into sentences, which are then takes like any others.

The audio is streamed twice: once to hear where each sentence is, and once to copy it out.
"""

from itertools import groupby, pairwise
from pathlib import Path

from scipy.io import wavfile

from costs.audio.reading import sample_rate_of, seconds_of, stream_audio
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, digest
from costs.common.workers import TaskPool
from voices.corpus.align.cache import remembered
from voices.corpus.align.hmm.features import cepstra
from voices.corpus.align.sphinx import MISMATCH
from voices.corpus.cut import sphinx_follower as recogniser
from voices.corpus.cut.hmm_follower import follow
from voices.corpus.cut.passages import Heard, Passage, find_passages
from voices.corpus.prepare import LONGEST_TAKE, Reading, blame_on_file, no_words
from voices.corpus.read.layouts import Entry
from voices.corpus.read.windows import LONGEST_RECORDING, excerpts, timed_name, windows
from voices.corpus.screen.quality import faults_of
from voices.language import Word, words_of
from voices.language.front_end import UserLexicon
from voices.language.inventory import Inventory
from voices.language.text.reading import sentences

LONGEST_UNCUT = 30  # seconds; or `LONGEST_TAKE` for a recording with labels
_WINDOW = 30  # seconds that are heard at once
_QUOTED_WORDS = 6
Script = tuple[Entry, list[Word]]  # a take, and the words of its transcript


def cut_long_entries(
    entries: list[Entry], lexicon: UserLexicon, pieces: Path, reading: Reading, workers: TaskPool
) -> tuple[list[Script], dict[str, str]]:
    """Return the takes, and the reason for each part that gave none.

    The sentences of long recordings are written to the folder `pieces`.
    """
    takes: list[Script] = []
    lost: dict[str, str] = {}
    for entry in entries:
        try:
            seconds = seconds_of(entry.audio, longest=LONGEST_RECORDING)
            if seconds <= (LONGEST_TAKE if entry.labels else LONGEST_UNCUT):
                takes.append((entry, words_of(entry.text, lexicon, reading.language)))
                continue
            words, written = _read(entry.text, lexicon)
            if reading.learns:
                heard = _follow(entry, words, reading, workers)
            else:
                model = pieces / digest(str(words))
                heard = _hear(entry, seconds, words, model, reading.alignments, workers)
            passages = find_passages(heard, words, seconds)
            if not any(passage.words for passage in passages):
                raise UniselError(_why_nothing_matches(entry.audio))
            takes += _copy_out(entry, passages, words, written, pieces)
            lost |= _losses(entry.name, passages, words)
        except UniselError as error:
            lost[entry.name] = blame_on_file(error)
    return takes, lost


def _read(text: str, lexicon: UserLexicon) -> tuple[list[Word], list[str]]:
    """Return the text's words, and each one's share of the text as it is written."""
    read = list(sentences(lexicon.language.scan(text, lexicon), lexicon.language))
    if not read:
        raise no_words(lexicon.language)
    words = [word for sentence in read for word in sentence.words]
    return words, [cue.written for sentence in read for cue in sentence.cues]


def _follow(entry: Entry, words: list[Word], reading: Reading, workers: TaskPool) -> list[Heard]:
    rate = sample_rate_of(entry.audio)
    parts = windows(stream_audio(entry.audio), rate, _WINDOW)
    heard = [(start, cepstra(audio, rate)) for start, audio in parts]
    inventory = Inventory.learn(reading.language, words)
    return follow(heard, words, inventory, workers.progress, f"following {entry.name}")


def _hear(
    entry: Entry, seconds: float, words: list[Word], model: Path, kept: Path, workers: TaskPool
) -> list[Heard]:
    if not model.exists():  # chapters may share a book's text
        recogniser.write_model(model, words)
    rate = sample_rate_of(entry.audio)
    tasks = (
        (audio, rate, start, model, kept / digest(f"{entry.name} from {start}"))
        for start, audio in windows(stream_audio(entry.audio), rate, _WINDOW)
    )
    count = round(seconds / (0.75 * _WINDOW))  # roughly
    found = workers.run(_hear_window, tasks, f"following {entry.name}", count)
    return [word for window in found for word in window]


def _hear_window(audio: Array, rate: int, start: float, model: Path, kept: Path) -> list[Heard]:
    key = f"{checksum(Path(recogniser.__file__))}{rate}{model.name}"
    rows = remembered(kept, audio, key, lambda: recogniser.recognise(audio, rate, model))
    return [Heard(text, start + begins, start + ends) for text, begins, ends in rows]


def _why_nothing_matches(path: Path) -> str:
    rate = sample_rate_of(path)
    (opening,) = excerpts(stream_audio(path), rate, [(0, LONGEST_TAKE)])
    return "; ".join(faults_of(opening, rate)) or MISMATCH


def _copy_out(
    entry: Entry, passages: list[Passage], words: list[Word], written: list[str], folder: Path
) -> list[Script]:
    found = [(start, end, said) for start, end, said in passages if said]
    rate = sample_rate_of(entry.audio)
    sounds = excerpts(stream_audio(entry.audio), rate, [(start, end) for start, end, _ in found])
    takes = []
    folder.mkdir(exist_ok=True)
    for (start, end, said), audio in zip(found, sounds, strict=True):
        name = timed_name(entry.name, start, end)
        wavfile.write(path := folder / f"{digest(name)}.wav", rate, audio)
        text = " ".join("".join(written[said.start : said.stop]).split())
        *others, last = words[said.start : said.stop]
        closed = last._replace(punctuation=last.punctuation or ",")
        takes.append((Entry(name, text, path, None), [*others, closed]))
    return takes


def _losses(name: str, passages: list[Passage], words: list[Word]) -> dict[str, str]:
    """Give the times of speech that is not in the text, and of text that is not in the speech."""
    lost = {}
    for follows_text, group in groupby(passages, key=lambda passage: bool(passage.words)):
        if not follows_text:
            strays = list(group)
            stretch = timed_name(name, strays[0].start, strays[-1].end)
            lost[stretch] = "what is said here does not follow the text"
    for before, after in pairwise(passages):
        if before.words and after.words and before.words.stop < after.words.start:
            skipped = words[before.words.stop : after.words.start]
            quoted = " ".join(word.text for word in skipped[:_QUOTED_WORDS])
            lost[timed_name(name, before.end, after.start)] = (
                f'the reading skips the text from "{quoted}" (words: {len(skipped)})'
            )
    return lost
