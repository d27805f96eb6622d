"""The OCC paper's listening test: spliced syllables to hear, and the answers that come back."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from costs.errors import UniselError
from costs.phones import PAUSE, PHONES, VOWELS
from synth.evaluation.comparison import Joins, splices
from synth.export.audio import save_audio
from synth.rendering import waveform
from voices.cache import digest
from voices.files import new_folder
from voices.store.voice import Voice
from voices.text_files import read_unicode

SHEET = "answers.csv"
_COLUMNS = ("stimulus", "audible join")
_SHORTEST_HALF = 0.075  # seconds: the vowel lasts 150 ms or more
_MOST_STIMULI = 1000
_SILENCE = 0.2
_ANSWERS = dict.fromkeys(["y", "yes", "1", "true"], True)
_ANSWERS |= dict.fromkeys(["n", "no", "0", "false"], False)
# A name tells each side's recording and time, so that answers outlast a rebuild of the voice.
_STIMULUS = re.compile(r"\d+-[a-z]+-([0-9a-f]{6})_(\d{1,9})-([0-9a-f]{6})_(\d{1,9})(?:\.wav)?")


def write_stimuli(voice: Voice, folder: Path) -> int:
    """Write consonant-vowel-consonant splices and a blank answer sheet; return how many."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UniselError(f"{folder} exists and is not an empty folder: choose another name")
    phones = voice.contexts[:, 0]
    consonants = np.array([phone.name not in {*VOWELS, PAUSE} for phone in PHONES])[phones]
    halves = np.diff(voice.unit_starts).reshape(-1, 2) / voice.sample_rate
    usable = np.roll(consonants, 1) & np.roll(consonants, -1) & (halves >= _SHORTEST_HALF).all(1)
    pairs = np.random.default_rng(0).permutation(np.column_stack(splices(voice, usable)))
    if not len(pairs):
        raise UniselError("the voice has too few long vowels for a listening test")

    with new_folder(folder) as draft:
        names = []
        for number, (left, right) in enumerate(pairs[:_MOST_STIMULI].tolist()):
            vowel = PHONES[phones[left]].name
            names.append(f"{number:04d}-{vowel}-{_name(voice, left)}-{_name(voice, right)}.wav")
            units = np.append(2 * left + np.arange(-2, 1), 2 * right + np.arange(1, 4))
            spans = voice.unit_starts[units], voice.unit_starts[units + 1]
            audio, _ = waveform.overlap_add(voice.audio, voice.sample_rate, *spans)
            fade = min(round(waveform.FADE_SECONDS * voice.sample_rate), len(audio) // 2)
            waveform.fade_ends(audio, fade, fade)
            padded = np.pad(audio, round(_SILENCE * voice.sample_rate))
            save_audio(draft / names[-1], [padded], voice.sample_rate)
        rows = [",".join(_COLUMNS), *(f"{name}," for name in names)]
        (draft / SHEET).write_text("\n".join(rows) + "\n", encoding="utf-8")
    return len(names)


def read_answers(voice: Voice, sheets: Sequence[Path]) -> Joins:
    """Return the joins that listeners' sheets have a majority on; ties are left out."""
    recordings = {digest(name)[:6]: i for i, name in enumerate(voice.names)}
    votes: Counter[tuple[int, int]] = Counter()
    for sheet in sheets:
        answers: dict[tuple[int, int], bool] = {}
        for where, stimulus, audible in _answers(sheet):
            if not (match := _STIMULUS.fullmatch(stimulus)):
                raise UniselError(f"{where}: {stimulus!r} is not the name of a stimulus")
            left, right = (_phone(voice, recordings.get(match[i]), match[i + 1]) for i in (1, 3))
            if min(left, right) < 0 or voice.contexts[left, 0] != voice.contexts[right, 0]:
                raise UniselError(f"{where}: this stimulus is from another voice; give its --voice")
            if answers.setdefault((left, right), audible) != audible:
                raise UniselError(f"{where}: this stimulus was answered otherwise above")
        votes.update({pair: 1 if audible else -1 for pair, audible in answers.items()})
    rows = [(*pair, margin < 0) for pair, margin in sorted(votes.items()) if margin]
    lefts, rights, continuous = np.array(rows, int).reshape(-1, 3).T
    return Joins(lefts, rights, continuous.astype(bool))


def _answers(sheet: Path) -> Iterator[tuple[str, str, bool]]:
    """Yield the place, stimulus and answer of each row that is filled in."""
    lines = read_unicode(sheet).lower().split("\n")
    for delimiter in ",;\t":
        try:
            rows = [
                [cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)
            ]
        except csv.Error as error:
            raise UniselError(f"{sheet} cannot be read as CSV: {error}") from None
        if headers := [i for i, row in enumerate(rows) if set(_COLUMNS) <= set(row)]:
            break
    else:
        raise UniselError(
            f"{sheet} has no header with the columns {' and '.join(map(repr, _COLUMNS))}"
        )
    header = rows[headers[0]]
    for number, row in enumerate(rows[headers[0] + 1 :], start=headers[0] + 2):
        stimulus, answer = (dict(zip(header, row, strict=False)).get(c, "") for c in _COLUMNS)
        if answer and row != header:
            if answer not in _ANSWERS:
                raise UniselError(f"row {number} of {sheet}: answer yes or no, not {answer!r}")
            yield f"row {number} of {sheet}", stimulus, _ANSWERS[answer]


def _name(voice: Voice, phone: int) -> str:
    recording = voice.recordings_of(np.array([2 * phone]))[0]
    samples = voice.unit_starts[2 * phone + 1] - voice.recording_starts[recording]
    return f"{digest(voice.names[recording])[:6]}_{1000 * samples // voice.sample_rate}"


def _phone(voice: Voice, recording: int | None, milliseconds: str) -> int:
    """Return the number of the phone that sounds then, or -1 if there is none."""
    if recording is None:
        return -1
    sample = voice.recording_starts[recording] + int(milliseconds) * voice.sample_rate // 1000
    if sample >= voice.recording_starts[recording + 1]:
        return -1
    return int(np.searchsorted(voice.unit_starts[::2], sample, side="right")) - 1
