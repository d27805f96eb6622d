"""Building a voice from a corpus."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile
from joblib import Parallel, delayed
from joblib.parallel import LokyBackend
from threadpoolctl import threadpool_limits

from costs.audio import read_audio, resample, to_pcm
from costs.errors import UniselError
from costs.kernel import Array
from costs.spectra import centred_frames, decibels, frame_length
from voices.aligner import align, require_aligner
from voices.checks import SAMPLE_RATES
from voices.corpus import Entry, read_corpus
from voices.derive import Analysis, analyse, derive_voice
from voices.files import explained, new_folder
from voices.labels import read_labels
from voices.language import read
from voices.progress import Progress, silent
from voices.recording import Recording
from voices.summary import Summary
from voices.voice import MANIFEST, read_manifest

LONGEST_RECORDING = 120  # seconds; aligning takes time and memory as the square of this
SPEECH_LEVEL = -20  # dB below full scale
_HIGHEST_PEAK = 0.95
_SILENT_LEVEL = -65
_MOST_PHONES_A_SECOND = 33


def build_voice(
    corpus: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    exclude: Sequence[str] = (),
    jobs: int = -1,
    progress: Progress = silent,
) -> Summary:
    """Build a voice in the folder `output`, replacing a voice that is there only on success.

    `exclude` has glob patterns for the names of recordings to ignore, and `jobs` is the number of
    processes, -1 for one per core. An unusable recording is left out and named in the summary.
    """
    corpus, output = Path(corpus), Path(output)
    entries, left_out = read_corpus(corpus, [exclude] if isinstance(exclude, str) else exclude)
    users_files = _users_files(output)
    if not all(entry.labels for entry in entries):
        require_aligner()
    sample_rate = _commonest_rate(entries)

    # One thread a process: more would save little, and would make rounding depend on the machine.
    with new_folder(output) as draft, threadpool_limits(1):
        tasks = (delayed(_analyse_or_explain)(entry, sample_rate) for entry in entries)
        results = progress(
            Parallel(jobs, LokyBackend(inner_max_num_threads=1), return_as="generator")(tasks),
            "analysing",
            len(entries),
        )
        usable = []
        for result, entry in zip(results, entries, strict=True):
            if isinstance(result, str):
                left_out[entry.name] = result
            else:
                usable.append(result)
        left_out = dict(sorted(left_out.items()))
        if not usable:
            raise _nothing_usable(corpus, left_out)
        summary = derive_voice(draft, usable, sample_rate, left_out=left_out, progress=progress)
        for path in users_files:
            shutil.copy2(path, draft, follow_symlinks=False)
    return summary


def prepare(entry: Entry, sample_rate: int) -> Recording:
    """Read, level and align one recording."""
    audio, own_rate = read_audio(entry.audio)
    duration = len(audio) / own_rate
    if duration > LONGEST_RECORDING:
        raise UniselError(f"it is longer than {LONGEST_RECORDING} s: split it into sentences")
    audio = _levelled(resample(audio, own_rate, sample_rate), sample_rate)
    words = [word for sentence in read(entry.text) for word in sentence]
    if not words:
        raise UniselError("its transcript has no words")
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise UniselError(f"its transcript is too long for {duration:.1f} s of audio")
    if entry.labels:
        segments = read_labels(entry.labels, words, duration)
    else:
        segments = align(audio, sample_rate, words)
    return Recording.from_segments(
        entry.name, entry.text, words, segments, to_pcm(audio), sample_rate
    )


def _analyse_or_explain(entry: Entry, sample_rate: int) -> Analysis | str:
    try:
        return analyse(prepare(entry, sample_rate), sample_rate)
    except UniselError as error:
        return str(error)


def _levelled(audio: Array, sample_rate: int) -> Array:
    """Bring the speech to one level, as far as its peaks allow."""
    audio = audio - audio.sum() / max(len(audio), 1)
    levels = decibels(centred_frames(audio, frame_length(sample_rate), frame_length(sample_rate)))
    if levels.max() < _SILENT_LEVEL:
        raise UniselError("it is silent")
    level = 10 * np.log10(np.mean(10 ** (levels[levels > levels.max() - 30] / 10)))
    return audio * min(10 ** ((SPEECH_LEVEL - level) / 20), _HIGHEST_PEAK / np.abs(audio).max())


def _commonest_rate(entries: list[Entry]) -> int:
    rates: Counter[int] = Counter()
    for entry in entries:
        with suppress(soundfile.LibsndfileError):  # it is reported when it is read
            rates[soundfile.info(entry.audio).samplerate] += 1
    commonest = max(rates, key=lambda rate: (rates[rate], rate), default=0)
    return min(max(commonest, SAMPLE_RATES[0]), SAMPLE_RATES[-1])


def _users_files(output: Path) -> list[Path]:
    """Return what the user keeps in the voice to be replaced; refuse to replace anything else."""
    with explained(f"cannot write {output}"):
        if not output.exists() or (output.is_dir() and not any(output.iterdir())):
            return []
        try:
            own = {MANIFEST, *read_manifest(output)["files"]}
        except UniselError:
            raise UniselError(
                f"{output} exists and is not a voice that this unisel reads, so it is not"
                " replaced: choose another name, or delete it"
            ) from None
        others = [path for path in output.iterdir() if path.name not in own]
    if folders := [path for path in others if path.is_dir()]:
        raise UniselError(f"the voice {output} cannot be replaced until {folders[0]} is moved out")
    return others


def _nothing_usable(corpus: Path, left_out: dict[str, str]) -> UniselError:
    reasons = [f"{name}: {reason}" for name, reason in left_out.items()]
    more = [f"and {len(reasons) - 3} more"] if len(reasons) > 3 else []
    detail = "; ".join(reasons[:3] + more) or "it is empty, or all of it is excluded"
    return UniselError(f"{corpus} has no usable recording ({detail})")
