import numpy as np
import pytest

from costs import JoinCost, check_join_cost
from synth import Synthesizer
from synth.selection.edges import edges_at


@pytest.mark.parametrize("side", ["left", "right"])
def test_an_edge_is_its_recording_around_its_time_and_silent_outside_it(voice, side):
    cuts = voice.unit_starts[1:] if side == "left" else voice.unit_starts[:-1]
    borders = np.intersect1d(cuts, voice.recording_starts)
    edges = edges_at(voice, np.append(cuts[::97], borders), side, 5000)
    sources = {recording.name: recording.audio / 32768 for recording in voice.recordings()}
    for i, (name, time) in enumerate(zip(edges.recording, edges.time, strict=True)):
        cut = round(time * voice.sample_rate)
        assert cut != (0 if side == "left" else len(sources[name]))  # the unit lies inside
        expected = np.pad(sources[name], 5000)[cut : cut + 10_000]
        assert np.array_equal(edges.around[i], expected)
        assert np.array_equal(edges.samples[i], np.split(expected, 2)[side == "right"])
        assert np.array_equal(edges.audio_of(name), sources[name])


class Loudness(JoinCost):
    """Reads a tenth of a second around the cut."""

    edge_seconds = 0.05
    same_on_both_sides = True

    def embed(self, edges):
        return np.abs(edges.around).mean(axis=1, keepdims=True, dtype=float)

    def matrix(self, left, right, phones):
        return np.abs(left - right.T)


class LookedUp(Loudness):
    """The same, as a precomputed embedding would find it: by recording and time."""

    edge_seconds = 0.02
    same_on_both_sides = False

    def embed(self, edges):
        reach = round(0.05 * edges.sample_rate)
        tracks = {name: np.pad(edges.audio_of(name), reach) for name in set(edges.recording)}
        cuts = np.rint(edges.time * edges.sample_rate).astype(int)
        rows = [tracks[n][c : c + 2 * reach] for n, c in zip(edges.recording, cuts, strict=True)]
        return np.abs(rows).mean(axis=1, keepdims=True, dtype=float)


def test_a_cost_may_read_across_the_cut_or_look_its_edges_up(voice):
    def chosen(cost):
        units = Synthesizer(voice.folder, cost).synthesize("The same either way, we hope.").units
        return [(unit.recording, unit.source_start) for unit in units]

    check_join_cost(Loudness())
    check_join_cost(LookedUp())
    assert chosen(Loudness()) == chosen(LookedUp()) != chosen("none")
