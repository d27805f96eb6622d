"""The listening test of Karabetsos et al. (2010): spliced syllables, and listeners' answers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import digest, new_folder
from synth.evaluation.sheets import Row, read_sheet
from synth.evaluation.splices import Joins, splices
from synth.export.audio import save_audio
from synth.rendering import joining, waveform
from voices.catalogue import VOICES, default_voice, names_and_starts
from voices.store.units import first_half, second_half
from voices.store.voice import Voice

SHEET = "answers.csv"
COLUMNS = ("stimulus", "audible join")
_SHORTEST_HALF = 0.075  # seconds: the vowel lasts 150 ms or more
_MOST_STIMULI = 1000
_SILENCE = 0.2  # seconds, before and after a stimulus
_CODE_DIGITS = 6  # of a hash, which stands for a recording's name
_ANSWERS = dict.fromkeys(["y", "yes", "1", "true"], True)
_ANSWERS |= dict.fromkeys(["n", "no", "0", "false"], False)
# A name tells each side's recording and time, so that answers outlast a rebuild of the voice.
_SIDE = rf"([0-9a-f]{{{_CODE_DIGITS}}})_(\d{{1,9}})"
_STIMULUS = re.compile(rf"\d+-[a-z]+-{_SIDE}-{_SIDE}(?:\.wav)?")


def write_stimuli(voice: Voice, folder: Path) -> int:
    """Write consonant-vowel-consonant splices and a blank answer sheet; return how many."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UniselError(f"{folder} exists and is not an empty folder: choose another name")
    usable = _long_between_consonants(voice)
    pairs = np.random.default_rng(0).permutation(np.column_stack(splices(voice, usable)))
    if not len(pairs):
        raise UniselError("the voice has too few long vowels for a listening test")

    with new_folder(folder) as draft:
        names = []
        for number, (left, right) in enumerate(pairs[:_MOST_STIMULI].tolist()):
            vowel = voice.phones[voice.phone_ids[left]].name
            sides = f"{_side_name(voice, left)}-{_side_name(voice, right)}"
            names.append(f"{number:04d}-{vowel}-{sides}.wav")
            syllable = _spliced_syllable(voice, left, right)
            save_audio(draft / names[-1], [syllable], voice.sample_rate)
        rows = [",".join(COLUMNS), *(f"{name}," for name in names)]
        (draft / SHEET).write_text("\n".join(rows) + "\n", encoding="utf-8")
    return len(names)


def read_answers(voice: Voice, sheets: Sequence[Path]) -> Joins:
    """Return the joins that listeners' sheets have a majority on; ties are left out."""
    recordings = {_recording_code(name): number for number, name in enumerate(voice.names)}
    votes: Counter[tuple[int, int]] = Counter()  # listeners who heard it, less those who did not
    for sheet in sheets:
        answers: dict[tuple[int, int], bool] = {}
        _, table = read_sheet(sheet, [COLUMNS])
        for row in table:
            if row.cells["audible join"]:
                audible = row.answer("audible join", _ANSWERS, "yes or no")
                if answers.setdefault(_spliced_phones(voice, recordings, row), audible) != audible:
                    raise UniselError(f"{row.place}: this stimulus was answered otherwise above")
        votes.update({pair: 1 if audible else -1 for pair, audible in answers.items()})
    rows = [(*pair, lead < 0) for pair, lead in sorted(votes.items()) if lead]
    lefts, rights, continuous = np.array(rows, int).reshape(-1, 3).T
    return Joins(lefts, rights, continuous.astype(bool))


def built_in_voice_of(sheets: Sequence[Path]) -> Path:
    """Return the built-in voice whose recordings the sheets name, or else the default."""
    rows = (row for sheet in sheets for row in read_sheet(sheet, [COLUMNS])[1])
    matches = (_STIMULUS.fullmatch(row.cells["stimulus"].lower()) for row in rows)
    if codes := {match[1] for match in matches if match}:
        for folder in VOICES.built_in_paths().values():
            if codes <= set(map(_recording_code, names_and_starts(folder)[0])):
                return folder
    return default_voice()


def _long_between_consonants(voice: Voice) -> Array:
    """Return whether each recorded phone is long enough, and has a consonant on each side."""
    consonants = ~np.isin(voice.phone_ids, voice.phones.of_class("vowel", "pause"))
    starts, cuts, ends = voice.phone_starts[:-1], voice.phone_cuts, voice.phone_starts[1:]
    shorter_half = np.minimum(cuts - starts, ends - cuts) / voice.sample_rate
    return np.roll(consonants, 1) & np.roll(consonants, -1) & (shorter_half >= _SHORTEST_HALF)


def _spliced_syllable(voice: Voice, left: int, right: int) -> Array:
    """Return the audio from the phone before `left` to the one after `right`, joined mid-vowel."""
    opening = range(first_half(left - 1), first_half(left) + 1)
    closing = range(second_half(right), second_half(right + 1) + 1)
    units = np.array([*opening, *closing])
    spans = voice.unit_starts[units], voice.unit_starts[units + 1]
    audio, _ = joining.overlap_add(voice.audio, voice.sample_rate, *spans)
    fade = min(round(joining.FADE_SECONDS * voice.sample_rate), len(audio) // 2)
    waveform.fade_ends(audio, fade, fade)
    return np.pad(audio, round(_SILENCE * voice.sample_rate))


def _recording_code(name: str) -> str:
    return digest(name)[:_CODE_DIGITS]


def _side_name(voice: Voice, phone: int) -> str:
    recording = voice.recordings_of(np.array([first_half(phone)]))[0]
    samples = voice.phone_cuts[phone] - voice.recording_starts[recording]
    return f"{_recording_code(voice.names[recording])}_{1000 * samples // voice.sample_rate}"


def _spliced_phones(voice: Voice, recordings: Mapping[str, int], row: Row) -> tuple[int, int]:
    """Return the two recorded phones that a row's stimulus was made from."""
    if not (match := _STIMULUS.fullmatch(row.cells["stimulus"].lower())):
        raise UniselError(f"{row.place}: {row.cells['stimulus']!r} is not the name of a stimulus")
    left_code, left_time, right_code, right_time = match.groups()
    left = _phone_at(voice, recordings.get(left_code), int(left_time))
    right = _phone_at(voice, recordings.get(right_code), int(right_time))
    if left is None or right is None or voice.phone_ids[left] != voice.phone_ids[right]:
        raise UniselError(f"{row.place}: this stimulus is from another voice; give its --voice")
    return left, right


def _phone_at(voice: Voice, recording: int | None, milliseconds: int) -> int | None:
    """Return the number of the recorded phone that sounds then, if there is one."""
    if recording is None:
        return None
    sample = voice.recording_starts[recording] + milliseconds * voice.sample_rate // 1000
    if sample >= voice.recording_starts[recording + 1]:
        return None
    return int(np.searchsorted(voice.phone_starts, sample, side="right")) - 1
