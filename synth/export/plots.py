"""Plots: a spectrogram with its words and joins, and ROC curves."""

import warnings
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import log
from costs.common.files import new_file, require_folder_for
from costs.pitch import HOP_SECONDS, track_pitch
from costs.roc import Roc
from costs.spectra import centred_frames
from synth.export.encoding import suffix_of
from synth.timeline import Timeline

LONGEST_PLOT = 30  # seconds
HIGHEST_HERTZ = 8000
COSTLY_JOIN = 6.0  # the end of the colour scale
SUFFIXES = (".png", ".svg", ".pdf")
_ROW_SECONDS = 6
_WINDOW_SECONDS, _STEP_SECONDS = 0.012, 0.004  # short, to show formants and not harmonics
_DEPTH_DB = 66  # from black to white


def plot_rocs(curves: Mapping[str, Roc], caption: str, path: Path) -> None:
    figure = _figure_for(path, (7, 5.5))
    axes = figure.subplots()
    lines = [axes.plot(100 * fp, 100 * tp, linewidth=1.2)[0] for fp, tp in curves.values()]
    axes.axvline(10, color="grey", linestyle=":")
    axes.set(xlim=(0, 100), ylim=(0, 100.5))
    axes.set_xlabel("FP: discontinuous joins accepted (%)")
    axes.set_ylabel("TP: continuous joins accepted (%)")
    axes.set_title(caption, fontsize=9, wrap=True)
    for label in axes.legend(lines, curves, loc="lower right").get_texts():
        label.set_parse_math(False)
    _save(figure, path)


def spectrogram(audio: Array, sample_rate: int) -> Array:
    """Return a (frequencies, times) picture up to 8 kHz, from 0 for silence to 1."""
    length, size = round(_WINDOW_SECONDS * sample_rate), round(2 * _WINDOW_SECONDS * sample_rate)
    emphasised = np.diff(audio, prepend=audio[:1])  # lifts the weak high frequencies
    frames = centred_frames(emphasised, length, round(_STEP_SECONDS * sample_rate))
    spectra = np.fft.rfft(frames * np.hanning(length).astype(np.float32), size)
    decibels = 20 * np.log10(np.abs(spectra[:, : size * HIGHEST_HERTZ // sample_rate + 1]) + 1e-6)
    return (1 + (decibels.T - max(decibels.max(), -_DEPTH_DB)) / _DEPTH_DB).clip(0, 1)


def plot_speech(audio: Array, timeline: Timeline, path: Path) -> None:
    rate, seconds = timeline.sample_rate, min(timeline.seconds, LONGEST_PLOT)
    edges = np.linspace(0, seconds, int(np.ceil(seconds / _ROW_SECONDS)) + 1)  # of the rows
    figure = _figure_for(path, (12, 0.4 + 2.9 * (len(edges) - 1)))
    if timeline.seconds > LONGEST_PLOT:
        log.warning("the plot shows only the first %d s", LONGEST_PLOT)
    audio = audio[: LONGEST_PLOT * rate]
    picture, f0 = spectrogram(audio, rate), track_pitch(audio, rate)
    words = list(takewhile(lambda word: word.start < seconds, timeline.words()))
    joins = [u for u in takewhile(lambda u: u.start < seconds, timeline.units()) if u.joined]
    top = min(HIGHEST_HERTZ, rate / 2) / 1000

    rows = figure.subplots(len(edges) - 1, squeeze=False)[:, 0]
    for axes, start, end in zip(rows, edges, edges[1:], strict=False):
        axes.imshow(picture, "Greys", origin="lower", extent=(0, seconds, 0, top), aspect="auto")
        lines = axes.vlines([unit.start for unit in joins], 0, top, linewidth=1.2, cmap="plasma_r")
        lines.set(array=[unit.join_cost for unit in joins], clim=(0, COSTLY_JOIN))
        axes.set(xlim=(start, end), ylim=(0, top), ylabel="kHz")
        for word in words:
            if start <= (middle := (word.start + word.end) / 2) < end:
                axes.text(middle, 1.03 * top, word.text, ha="center", size=9, parse_math=False)
        axes.set_xticks([time for word in words for time in (word.start, word.end)], minor=True)
        axes.tick_params(which="minor", top=True, bottom=False, length=5)
        pitch = axes.twinx()
        pitch.plot(np.arange(len(f0)) * HOP_SECONDS, np.where(f0 > 0, f0, np.nan), "deepskyblue")
        pitch.set(xlim=(start, end), ylim=(0, 400 if f0.max() < 400 else 520), ylabel="pitch (Hz)")
    rows[-1].set_xlabel("seconds")
    figure.colorbar(lines, ax=list(rows), label="join cost", extend="max", pad=0.01, aspect=30)
    with warnings.catch_warnings():  # a word may have letters that the font lacks
        warnings.filterwarnings("ignore", "Glyph")
        _save(figure, path)


def _figure_for(path: Path, inches: tuple[float, float]) -> Any:
    """Check the path before the slow work of drawing, and return an empty figure."""
    from matplotlib.figure import Figure

    suffix_of(path, SUFFIXES)
    require_folder_for(path)
    return Figure(figsize=inches, layout="constrained")


def _save(figure: Any, path: Path) -> None:
    with new_file(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=110)
