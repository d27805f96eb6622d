"""Hearing which words of a known text are said, with the aligner that learns.

The reader may start anywhere, skip, repeat, or say what the text lacks. So the text is one chain
of states, beside a *filler* that fits any sound fairly well. A path may leave the chain for the
filler after any word, and come back before any word, at a price. The stretches that stay on the
chain are then examples from which the model learns the reader, and hears better the next time.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from costs.audio.reading import sample_rate_of, stream_audio
from costs.common.arrays import Array
from costs.common.progress import Progress
from costs.kernel import kernel
from voices.corpus.align.hmm import training
from voices.corpus.align.hmm.features import FRAME_SECONDS, cepstra, with_changes
from voices.corpus.align.hmm.model import STATES, Model
from voices.corpus.cut.passages import Heard
from voices.corpus.read.layouts import Entry
from voices.corpus.read.windows import windows
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.utterance import Word

_WINDOW = 30  # seconds that are heard at once
# The filler's score in a frame is this quantile of all the states' scores. It is lower while the
# model is rough, or the filler would always win.
_FILLER_WHILE_LEARNING, _FILLER_AFTERWARDS = 0.83, 0.93
_JUMP_COST = 100.0  # in log likelihood, to leave the chain or to enter it
_BEAM = 190.0  # under two jumps, so that no other word is tried while the text is being followed
_PAUSE_COST = 5.0
_ROUNDS = (8, 16)  # windows that are heard for each round of learning
_SURE_WORDS = 5  # in a stretch that is learned from
_STRAY_FRAMES = 30  # of speech in the filler, which count as one word that the text lacks
_PAUSE = -1  # a state of the chain, which scores as the best of a pause's three


class _Chain(NamedTuple):
    """The text's states in a row, with a pause after each word. A *place* counts along it."""

    states: Array
    word_starts: Array  # the place of each word's first state

    @classmethod
    def of(cls, words: list[Word], inventory: Inventory) -> Self:
        states: list[int] = []
        starts = []
        for word in words:
            starts.append(len(states))
            for phone in map(inventory.phone_id, word.phones):
                states += range(STATES * phone, STATES * (phone + 1))
            states.append(_PAUSE)
        return cls(np.array(states, np.int32), np.array(starts, np.int32))


class _Stretch(NamedTuple):
    frames: slice
    words: slice


def follow(entry: Entry, words: list[Word], language: Language, progress: Progress) -> list[Heard]:
    """Return the words that are heard in a long recording."""
    rate = sample_rate_of(entry.audio)
    sounds = windows(stream_audio(entry.audio), rate, _WINDOW)
    parts = [(start, cepstra(audio, rate)) for start, audio in sounds]
    inventory = Inventory.learn(language, words)
    chain, model = _Chain.of(words, inventory), training.first_model(inventory)
    for count in _ROUNDS:
        examples = [
            training.Example(part[stretch.frames], words[stretch.words])
            for _, part in parts[:: max(len(parts) // count, 1)]
            for stretch in _stretches(
                model.scores(with_changes(part)), chain, _FILLER_WHILE_LEARNING
            )
            if len(words[stretch.words]) >= _SURE_WORDS
        ]
        model = training.train(examples, inventory)

    heard = []
    for start, part in progress(parts, f"following {entry.name}", len(parts)):
        scores = model.scores(with_changes(part))
        stray = scores.argmax(axis=1) >= STATES  # frames of speech that no stretch explains
        found: list[Heard] = []
        for frames, said in _stretches(scores, chain, _FILLER_AFTERWARDS):
            stray[frames] = False
            example = training.Example(part[frames], words[said])
            found += _timed_words(example, model, inventory, start + frames.start * FRAME_SECONDS)
        times = start + np.flatnonzero(stray) * FRAME_SECONDS
        firsts, lasts = times[::_STRAY_FRAMES], times[_STRAY_FRAMES - 1 :: _STRAY_FRAMES]
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=False):
            if not any(first < word.start < last for word in found):
                found.append(Heard("", first, last))
        heard += sorted(found, key=lambda word: word.start)
    return heard


def _timed_words(
    example: training.Example, model: Model, inventory: Inventory, offset: float
) -> Iterator[Heard]:
    start = 0.0
    for word, segments in groupby(training.align(example, model, inventory), lambda s: s.word):
        *_, last = segments
        if word >= 0:
            yield Heard(example.words[word].text, offset + start, offset + last.end)
        start = last.end


def _stretches(scores: Array, chain: _Chain, filler_rank: float) -> list[_Stretch]:
    """Return the stretches of a window's best path that follow the text."""
    pause = scores[:, :STATES].max(axis=1)
    filler = np.maximum(np.quantile(scores, filler_rank, axis=1), pause)
    arrivals = _search(np.column_stack([scores, pause]), filler, *chain)
    found, frame = [], len(scores)
    while frame > 0:
        first_frame, first_place, last_place = arrivals[frame].tolist()
        if first_frame < 0:
            frame -= 1
            continue
        first, last = np.searchsorted(chain.word_starts, [first_place, last_place], "right")
        found.append(_Stretch(slice(first_frame, frame), slice(first - 1, last)))
        frame = first_frame
    return found[::-1]


@kernel
def _search(scores: Array, filler: Array, states: Array, word_starts: Array) -> Array:
    # A Viterbi search with a beam. Each active place holds its best path's total, and the frame
    # and place at which that path entered the chain. Row t of the result tells how the best path
    # came to be in the filler before frame t. If it has just left the chain, the row is (first
    # frame, first place, last place) of its stay there. If not, the row is -1.
    size = len(states)
    arrivals = np.full((len(scores) + 1, 3), -1, np.int32)
    totals, entries = np.full((2, size), -np.inf, np.float32), np.zeros((2, size, 2), np.int32)
    active, counts = np.empty((2, size), np.int32), np.zeros(2, np.int64)
    in_filler = best = 0.0

    def offer(row: int, place: int, total: float, frame: int, first_place: int) -> None:
        if place < size and total > totals[row, place]:
            if totals[row, place] == -np.inf:
                active[row, counts[row]] = place
                counts[row] += 1
            totals[row, place] = total
            entries[row, place, 0], entries[row, place, 1] = frame, first_place

    for t in range(len(scores)):
        old, new, floor = t % 2, 1 - t % 2, best - _BEAM
        for place in active[old, : counts[old]]:
            total, frame, first = totals[old, place], entries[old, place, 0], entries[old, place, 1]
            totals[old, place] = -np.inf
            if total < floor:
                continue
            offer(new, place, total, frame, first)
            if states[place] != _PAUSE and states[place + 1] == _PAUSE:
                offer(new, place + 1, total - _PAUSE_COST, frame, first)
                offer(new, place + 2, total, frame, first)
            else:
                offer(new, place + 1, total, frame, first)
        counts[old] = 0
        if in_filler - _JUMP_COST >= floor:
            for place in word_starts:
                offer(new, place, in_filler - _JUMP_COST, t, place)

        in_filler += filler[t]
        best = in_filler
        leaving_cost = _JUMP_COST if t + 1 < len(scores) else 0.0
        for place in active[new, : counts[new]]:
            totals[new, place] += scores[t, states[place]]
            total = totals[new, place]
            best = max(best, total)
            ends_word = states[place] == _PAUSE or states[place + 1] == _PAUSE
            if ends_word and total - leaving_cost > in_filler:
                in_filler = total - leaving_cost
                arrivals[t + 1, :2], arrivals[t + 1, 2] = entries[new, place], place
    return arrivals
