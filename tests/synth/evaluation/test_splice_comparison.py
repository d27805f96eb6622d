import json
import tracemalloc

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from costs.builtin.spectral import Euclidean
from costs.join_cost import JoinCost
from synth import UniselError, compare_splices
from synth.evaluation.splices import disguised_edges, natural_and_spliced
from synth.selection.edges import NaturalFrames, edges_at


@pytest.fixture(scope="module")
def joins(voice):
    return natural_and_spliced(voice)


def test_natural_frames_are_adjacent_and_inside_their_phone(voice):
    among = np.arange(len(voice.contexts)) == np.argmax(np.diff(voice.unit_starts[::2]))
    ((left, right),) = NaturalFrames(voice, among).values()
    start, end = voice.unit_starts[2 * among.argmax() + np.array([0, 2])]
    phone = (voice.audio[start:end] / np.float32(32768)).tobytes()
    assert len(left) == (end - start) // 480 - 1
    assert all(pair.tobytes() in phone for pair in np.hstack([left.frames, right.frames]))


def test_splices_join_the_same_vowel_at_like_pitch_and_energy(voice, joins):
    assert np.array_equal(joins.continuous, joins.left == joins.right)
    assert np.array_equal(voice.contexts[joins.left, 0], voice.contexts[joins.right, 0])
    left, right = (
        edges_at(voice, voice.unit_starts[2 * phones[~joins.continuous] + 1], side)
        for phones, side in ((joins.left, "left"), (joins.right, "right"))
    )
    assert np.abs(np.log2(left.f0 / right.f0)).max() <= 1 / 12
    assert np.abs(left.energy - right.energy).max() <= 2


def test_no_cost_is_scored_on_what_it_was_fitted_on(voice):
    sizes, fitted, scored = [], set(), set()

    class Spy(Euclidean):
        def fit(self, natural):
            sizes.append(sum(len(left) for left, _ in natural.values()))
            fitted.update(row.tobytes() for left, _ in natural.values() for row in left.frames)
            return self

        def embed(self, edges):
            scored.update(row.tobytes() for row in edges.frames)
            return super().embed(edges)

    compare_splices([Spy()], voice.folder)
    sources = [(recording.audio / np.float32(32768)).tobytes() for recording in voice.recordings()]

    def recordings(frames):
        return {i for frame in sorted(frames)[:150] for i, s in enumerate(sources) if frame in s}

    assert recordings(fitted) and recordings(scored)
    assert not recordings(fitted) & recordings(scored)
    assert np.divide(sizes, sizes[0]) == pytest.approx([1, 0.5, 0.2], abs=0.1)


def test_a_deaf_cost_scores_chance_and_a_broken_one_stops_no_other(voice):
    deaf = type("Deaf", (Euclidean,), {"embed": lambda _, e: np.zeros((len(e), 1), np.float32)})
    broken = type("Broken", (Euclidean,), {"embed": lambda _, e: 1 / 0})
    result = compare_splices(
        {"broken": broken(), "deaf": deaf(), "good": "euclidean"}, voice.folder
    )
    assert "broken failed: ZeroDivisionError" in result.failures["broken"]
    assert result.percents[100]["deaf"]["all"] == pytest.approx(10)
    assert result.percents[100]["good"]["all"] > 60


def test_the_command_gives_tables_json_and_a_plot(unisel, voice, tmp_path):
    command = ("costs", "compare", "--voice", voice.folder, "--join-cost", "kl")
    assert "stands in for listeners" in unisel(*command, "--plot", tmp_path / "roc.png")[1]
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")
    report = json.loads(unisel(*command, "--json")[1])
    assert "stands in for listeners" in report["classes"]
    assert 10 < report["tp_at_fp10"]["kl"]["IY"] <= 100
    assert list(report["by_corpus_size"]) == ["100", "50", "20"]
    assert 0 < report["margin"]["by_corpus_size"]["100"]["kl"]["all"] < 30
    assert report["margin"]["tp_at_fp10"]["kl"].keys() == report["tp_at_fp10"]["kl"].keys()


def test_the_plot_never_replaces_an_input(unisel, voice, tmp_path):
    (plug_in := tmp_path / "mine.py").write_text("from costs.builtin.spectral import Euclidean")
    (tmp_path / "roc.png").symlink_to(plug_in)
    options = ("--join-cost", f"{plug_in}:Euclidean", "--plot", tmp_path / "roc.png")
    code, _, errors = unisel("costs", "compare", "--voice", voice.folder, *options)
    assert code == 1 and "is an input" in errors


class TwoSamples(JoinCost):
    """The step in the waveform and in its slope. It knows nothing of spectra."""

    def embed(self, edges):
        near, far = edges.samples[:, [-1, -2] if edges.side == "left" else [0, 1]].T
        slope = (near - far) * (1 if edges.side == "left" else -1)
        return np.column_stack([1.5 * near - 0.5 * far, slope])

    def matrix(self, left, right, phones):
        return np.abs(left[:, None] - right).sum(axis=2)


class SharedSamples(JoinCost):
    """Is a stretch from beyond the left cut anywhere in the right side, at any lag?"""

    def embed(self, edges):
        return edges.beyond[:, 400:416] if edges.side == "left" else edges.around

    def matrix(self, left, right, phones):
        stretches = sliding_window_view(right, 16, axis=1)
        return np.array([~(stretches == row).all(axis=2).any(axis=1) for row in left])


class LookUp(SharedSamples):
    """The same, but it reads through `audio_of`."""

    def embed(self, edges):
        cuts = np.rint(edges.time * edges.sample_rate).astype(int)
        first, last = (400, 416) if edges.side == "left" else (-960, 960)
        clips = (np.pad(edges.audio_of(name), 960) for name in edges.recording)
        return np.array(
            [c[at + first : at + last] for c, at in zip(clips, cuts + 960, strict=True)]
        )


class SamePlace(JoinCost):
    def embed(self, edges):
        return np.column_stack([edges.time, [hash(name) for name in edges.recording]])

    def matrix(self, left, right, phones):
        return (abs(left[:, None] - right) > 0.02).sum(axis=2)


@pytest.mark.parametrize("cheat", [TwoSamples, SharedSamples, LookUp, SamePlace])
def test_only_the_sound_tells_good_joins_from_bad(voice, cheat):
    assert compare_splices([cheat()], voice.folder).percents[100][cheat.__name__]["all"] <= 25


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_made_up_continuation_is_much_like_the_real_one(voice, joins, side):
    edges = disguised_edges(voice, joins.left[:100], side, 480)
    audio = (voice.audio / np.float32(32768)).tobytes()
    places = np.array([audio.find(row.tobytes()) // 4 for row in edges.samples])
    real = edges_at(voice, places + 480 * (side == "left"), side, 480)
    near = slice(100) if side == "left" else slice(-100, None)
    pairs = zip(edges.beyond[:, near], real.beyond[:, near], strict=True)
    assert 0.8 < np.median([np.corrcoef(pair)[0, 1] for pair in pairs]) < 0.999


def test_long_edges_are_read_a_few_at_a_time(voice, joins):
    long = type("Long", (Euclidean,), {"edge_seconds": 2})()
    compare_splices(["euclidean"], voice.folder)  # so that imports are not counted
    tracemalloc.start()
    try:
        compare_splices([long], voice.folder)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_costs_that_cannot_be_told_apart_or_all_break_are_refused(voice):
    with pytest.raises(UniselError, match="two join costs are called Euclidean"):
        compare_splices([Euclidean(), Euclidean()], voice.folder)
    endless = type("Endless", (Euclidean,), {"matrix": lambda _, a, b, p: np.inf + a @ b.T})
    with pytest.raises(UniselError, match=r"Endless failed: .* must be finite"):
        compare_splices([endless()], voice.folder)
