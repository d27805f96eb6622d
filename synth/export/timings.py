"""Writing a timeline as JSON, a Praat TextGrid, or subtitles."""

import html
import json
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from costs.common.files import new_file, require_folder_for
from costs.phones import PAUSE
from synth.export.encoding import suffix_of
from synth.timeline import Cued, Timeline

SUFFIXES = (".json", ".TextGrid", ".srt", ".vtt")
_LINE = 42  # characters, as broadcasters keep subtitles
_LONGEST_CUE = 6.0  # seconds
_LONG_SILENCE = 1.0  # seconds; it ends a cue
_SHORTEST_CUE = 0.001
# A terminal's escape sequences, and the control characters that are not white space.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")


class Subtitle(NamedTuple):
    text: str
    start: float
    end: float


def save_timings(path: Path, timeline: Timeline, *, word_cues: bool = False) -> None:
    """Write in the extension's format. Subtitles get a cue a line, or with `word_cues` a word."""
    suffix = suffix_of(path, SUFFIXES)
    require_folder_for(path)
    with new_file(path) as draft:
        if suffix == ".textgrid":
            _save_textgrid(draft, timeline)
            return
        cues = _subtitles(timeline, word_cues)
        pieces = {".json": _json(timeline), ".srt": _srt(cues), ".vtt": _webvtt(cues)}[suffix]
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)


def _json(timeline: Timeline) -> Iterator[str]:
    # This is written a row at a time, since a book has a million units.
    yield f'{{"duration": {timeline.seconds}'
    for name in ("words", "phones", "marks", "units"):
        yield f',\n"{name}": ['
        for number, row in enumerate(getattr(timeline, name)()):
            fields = {
                k: round(v, 6) if isinstance(v, float) else v for k, v in row._asdict().items()
            }
            yield (",\n " if number else "\n ") + json.dumps(fields)
        yield "]"
    yield "}\n"


def _save_textgrid(path: Path, timeline: Timeline) -> None:
    import textgrid

    seconds = timeline.seconds
    grid = textgrid.TextGrid(maxTime=seconds)
    phones = (phone for phone in timeline.phones() if phone.phone != PAUSE)
    for name, rows in (("words", timeline.words()), ("phones", phones)):
        tier = textgrid.IntervalTier(name, maxTime=seconds)
        # They come in order. `tier.add` would search for each one's place, slowly in a book.
        tier.intervals = [
            textgrid.Interval(start, end, label) for label, start, end, *_ in rows if start < end
        ]
        grid.append(tier)
    marks: dict[float, list[str]] = {}  # by time, since Praat allows one point at each
    for name, time in timeline.marks():
        marks.setdefault(min(time, seconds), []).append(name)
    if marks:
        tier = textgrid.PointTier("marks", maxTime=seconds)
        tier.points = [textgrid.Point(time, " ".join(marks[time])) for time in sorted(marks)]
        grid.append(tier)
    with path.open("w", encoding="utf-8", errors="replace") as file:
        grid.write(file)
    if marks:  # Praat calls a point's time its "number", and readers such as praatio insist
        path.write_bytes(re.sub(rb"(?m)^(\t+)time = ", rb"\1number = ", path.read_bytes()))


def _subtitles(timeline: Timeline, word_cues: bool) -> Iterator[Subtitle]:
    """Group the text as it was written. A cue never runs through the end of a sentence."""
    for sentence in timeline.cued_sentences():
        words = _written_words(sentence)
        cue = next(words)
        for word in words:
            longer = Subtitle(f"{cue.text} {word.text}", cue.start, word.end)
            full = len(textwrap.wrap(longer.text, _LINE)) > 2 or word.end - cue.start > _LONGEST_CUE
            phrase = cue.text[-1] in ",;:" and len(cue.text) > _LINE
            if word_cues or full or phrase or word.start - cue.end > _LONG_SILENCE:
                yield cue
                longer = word
            cue = longer
        yield cue


def _written_words(sentence: list[Cued]) -> Iterator[Subtitle]:
    """Group the spoken words by the written word that they come from, such as "$12.50"."""
    groups = [[sentence[0]]]
    for before, cued in pairwise(sentence):
        blank = cued.cue.written[:1].isspace() or before.cue.written[-1:].isspace()
        if blank and cued.cue.span != before.cue.span:
            groups.append([])
        groups[-1].append(cued)
    for group in groups:
        visible = _INVISIBLE.sub("", "".join(cued.cue.written for cued in group))
        text = " ".join(visible.split()) or " ".join(cued.word.text for cued in group)
        yield Subtitle(text, group[0].start, group[-1].end)


def _srt(cues: Iterator[Subtitle]) -> Iterator[str]:
    for number, cue in enumerate(cues, start=1):
        # SRT has no escapes. An invisible word joiner keeps <i>, {\an8} and --> from being markup.
        text = re.sub(r"[<{\\]|&(?=#?\w+;)|--(?=>)", "\\g<0>\u2060", _wrapped(cue.text))
        yield f"{number}\n{_times(cue).replace('.', ',')}\n{text}\n\n"


def _webvtt(cues: Iterator[Subtitle]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        yield f"{_times(cue)}\n{html.escape(_wrapped(cue.text), quote=False)}\n\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _LINE, break_long_words=False, break_on_hyphens=False)


def _times(cue: Subtitle) -> str:
    def clock(seconds: float) -> str:
        minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
        return f"{minutes // 60:02d}:{minutes % 60:02d}:{milliseconds / 1000:06.3f}"

    return f"{clock(cue.start)} --> {clock(max(cue.end, cue.start + _SHORTEST_CUE))}"
