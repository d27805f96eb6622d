"""The search of docs/lesson.md and the engine's must agree, each on the other's lattice."""

from contextlib import chdir
from itertools import pairwise

import numpy as np
import pytest
import soundfile

from docs.lesson.draw import run_lesson
from synth import Pruning, Synthesizer
from synth.selection import selector
from synth.selection.joins import SPECTRUM, Joins, Terms
from synth.selection.lattice import Lattice
from synth.selection.n_best import whole_costs
from synth.selection.viterbi import best_path


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("lesson")):
        lesson = run_lesson()
        lesson.saved = soundfile.read("lesson.wav")
    return lesson


def test_it_speaks(lesson):
    audio, rate = lesson.saved
    assert 0.6 < len(audio) / rate < 2 and 0.1 < abs(audio).max() <= 1
    voice = lesson.voice
    said = [voice.phones[voice.phone_ids[unit // 2]].name for unit in lesson.chosen[1:-1:2]]
    assert said == "P IH K AX K AA R D".split()


def test_the_engine_finds_the_lessons_path(lesson):
    units, costs = np.array(lesson.columns, np.int32), np.array(lesson.target_costs, np.float32)
    lattice = Lattice(units, costs, np.full(len(units), units.shape[1]))
    weights = np.zeros((len(units) - 1, 5), np.float32)
    weights[:, SPECTRUM] = 1
    terms = Terms(lesson.voice.prosody, weights)
    joins = Joins(lambda _, left, right: lesson.join_costs(left, right), terms)
    assert best_path(lattice, joins, units.shape[1]).units.tolist() == lesson.chosen


def test_the_lesson_finds_the_engines_path(lesson, voice, monkeypatch):
    def noting(lattice, joins, beam):
        given.append((lattice, joins))
        return best_path(lattice, joins, beam)

    given = []
    monkeypatch.setattr(selector, "best_path", noting)
    tts = Synthesizer(voice.folder, pruning=Pruning(beam=1000))
    (spoken,) = tts.synthesize("Every path has its price.").timeline.sentences
    ((lattice, joins),) = given
    costs = [row[:size] for row, size in zip(lattice.target_costs, lattice.sizes, strict=True)]
    matrices = [whole_costs(lattice, joins, step) for step in range(len(costs) - 1)]
    places = lesson.viterbi(costs, matrices)
    assert lattice.units[range(len(places)), places].tolist() == spoken.selection.units.tolist()
    assert any(b != a + 1 for a, b in pairwise(spoken.selection.units))
