"""Timing the engine stage by stage."""

import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from costs.common.progress import Progress
from synth.batches import speak_each
from synth.selection.weights import Pruning
from synth.speech import Speech
from synth.synthesizer import Synthesizer
from voices.language.languages import ENGLISH

STAGES = ("text", "target_model", "target_cost", "search", "waveform", "write")
_REPORTED_AS = {"read": "text", "select": "search"}
_REPORTED_AS |= dict.fromkeys(("join", "shape", "convert", "deliver"), "waveform")
_SELECTION = ("target_model", "target_cost", "search")
_BEAMS = (1, 4, 16, 64)
_SWEPT_LINES = 20
_ROUNDING = 1e-5
# Windows counts a process's time in steps of 16 ms, which is longer than most stages take.
_cpu_clock = time.perf_counter if sys.platform == "win32" else time.process_time
_WARM_UP = "Ready."  # loads the lexicon and the kernels
SAMPLE_LINES = (
    "Every sound in this sentence was cut from some other one.",
    "Would you like the window open, or is the room cool enough?",
    "The ferry leaves at 7:45, and a ticket costs $12.",
    "She packed bread, olives, two pears and a flask of tea.",
    "Nobody could remember who had first measured the depth of the lake.",
    "Turn left after the bakery, then follow the river for a mile.",
    "What a pleasure it was to hear the orchestra again!",
    "By 1987, the village had grown into a busy market town.",
)


def benchmark(
    make: Callable[..., Synthesizer], lines: Sequence[str], progress: Progress
) -> dict[str, float]:
    """Speak each line to a file, on one thread of a new process, and report what that took.

    Work that is done only on the first use of a voice or cost happens here, and is not counted.
    """
    _warm_up(make(progress=progress), lines)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, make, lines).result()


def _warm_up(tts: Synthesizer, lines: Sequence[str]) -> None:
    tts.synthesize(_WARM_UP if tts.language.code == ENGLISH else f"{lines[0]}?")


def beam_sweep(make: Callable[..., Synthesizer], lines: Sequence[str]) -> list[dict[str, float]]:
    """Give speed against search error for a few beams, each with twice as many candidates.

    A search error is a line whose path costs more than the cheapest that any of them found.
    """
    speeds, costs = [], []
    with threadpool_limits(1):
        for beam in _BEAMS:
            tts = make(pruning=Pruning(candidates=2 * beam, beam=beam))
            for _ in range(2):  # the first round loads the kernels, the words and the audio
                began = _cpu_clock()
                spoken = [tts.synthesize(line) for line in lines[:_SWEPT_LINES]]
            cpu_s = _cpu_clock() - began
            speeds.append(sum(speech.timeline.seconds for speech in spoken) / cpu_s)
            costs.append([speech.cost for speech in spoken])
    best = np.min(costs, axis=0)
    excesses = (costs - best) / np.maximum(np.abs(best), _ROUNDING)
    return [
        {
            "beam": beam,
            "x_real_time": speed,
            "search_errors": float(np.mean(excess > _ROUNDING)),
            "excess_cost": float(excess.mean()),
        }
        for beam, speed, excess in zip(_BEAMS, speeds, excesses, strict=True)
    ]


def _measure(make: Callable[..., Synthesizer], lines: Sequence[str]) -> dict[str, float]:
    began = time.perf_counter()
    tts = make()
    _warm_up(tts, lines)
    load_s = time.perf_counter() - began

    spent = dict.fromkeys(STAGES, 0.0)
    samples = joins = columns = 0
    last = 0.0
    # Another language may be read by another process, whose work only the wall clock sees.
    clock = _cpu_clock if tts.language.request == ENGLISH else time.perf_counter

    def done(stage: str) -> None:
        nonlocal last
        now = clock()
        spent[_REPORTED_AS.get(stage, stage)] += now - last
        last = now

    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        last = clock()
        spoken = speak_each(partial(tts.speak_all, done=done), map(tts.read, lines))
        for number, sentences in enumerate(spoken):
            speech = Speech.concatenate(list(sentences))
            speech.save(Path(folder, f"{number}.wav"))
            done("write")
            samples += len(speech.audio)
            joins += speech.joins_scored
            columns += sum(len(s.selection.units) for s in speech.timeline.sentences)

    audio_s, synth_s = samples / tts.sample_rate, sum(spent.values())
    select_s = sum(spent[stage] for stage in _SELECTION)
    return {
        "sentences": len(lines),
        "audio_s": audio_s,
        "load_s": load_s,
        **{f"{stage}_cpu_s": seconds for stage, seconds in spent.items()},
        "select_cpu_s": select_s,
        "synth_cpu_s": synth_s,
        "select_x_real_time": audio_s / select_s,
        "synth_x_real_time": audio_s / synth_s,
        "joins_per_s": joins / spent["search"],
        "search_us_per_column": 1e6 * spent["search"] / columns,
        **_peak_memory(),
    }


def _peak_memory() -> dict[str, float]:
    if sys.platform == "linux":  # where getrusage would count the parent's peak too
        status = Path("/proc/self/status").read_text(encoding="utf-8")
        return {"peak_rss_mb": int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6}
    elif sys.platform == "darwin":
        import resource

        return {"peak_rss_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}
    else:
        return {}
