import json

import numpy as np
import pytest
import soundfile

from costs.builtin.spectral import Euclidean
from synth import UniselError
from synth.evaluation import comparison, listening
from synth.selection.edges import NaturalFrames, edges_at


@pytest.fixture(scope="module")
def joins(voice):
    return comparison.natural_and_spliced(voice)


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


def test_no_cost_is_scored_on_what_it_was_fitted_on(voice, joins):
    sizes, fitted, scored = [], set(), set()

    class Spy(Euclidean):
        def fit(self, natural):
            sizes.append(sum(len(left) for left, _ in natural.values()))
            fitted.update(row.tobytes() for left, _ in natural.values() for row in left.frames)
            return self

        def embed(self, edges):
            scored.update(row.tobytes() for row in edges.frames)
            return super().embed(edges)

    comparison.compare(voice, {"spy": Spy()}, joins)
    sources = [(recording.audio / np.float32(32768)).tobytes() for recording in voice.recordings()]

    def recordings(frames):
        return {i for frame in sorted(frames)[:150] for i, s in enumerate(sources) if frame in s}

    assert recordings(fitted) and recordings(scored)
    assert not recordings(fitted) & recordings(scored)
    assert np.divide(sizes, sizes[0]) == pytest.approx([1, 0.5, 0.2], abs=0.1)


def test_a_deaf_cost_scores_chance_and_a_broken_one_stops_no_other(voice, joins):
    deaf = type("Deaf", (Euclidean,), {"embed": lambda _, e: np.zeros((len(e), 1), np.float32)})
    broken = type("Broken", (Euclidean,), {"embed": lambda _, e: 1 / 0})
    result = comparison.compare(
        voice, {"broken": broken(), "deaf": deaf(), "good": Euclidean()}, joins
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


@pytest.fixture(scope="module")
def stimuli(voice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("listening") / "test"
    with pytest.MonkeyPatch.context() as patch:  # this small voice has few long vowels
        patch.setattr(listening, "_SHORTEST_HALF", 0.02)
        listening.write_stimuli(voice, folder)
    return folder


def sheet(stimuli, path, answer, retype=str):
    header, *rows = (stimuli / "answers.csv").read_text().splitlines()
    text = "\n".join([header, *(row + answer(i) for i, row in enumerate(rows))])
    path.write_bytes(retype(text).encode())
    return path


def test_stimuli_are_listed_and_never_overwritten(voice, stimuli):
    names = [row.rstrip(",") for row in (stimuli / "answers.csv").read_text().splitlines()[1:]]
    assert names == sorted(path.name for path in stimuli.glob("*.wav"))
    assert all(0.5 < soundfile.info(stimuli / name).duration < 1.5 for name in names)
    with pytest.raises(UniselError, match="not an empty folder"):
        listening.write_stimuli(voice, stimuli)


def test_listeners_are_scored_by_majority(unisel, voice, stimuli, tmp_path):
    answers = {"a": lambda i: "yes" if i % 2 else "no", "b": lambda i: "yes", "c": lambda i: "no"}
    sheets = [sheet(stimuli, tmp_path / name, answer) for name, answer in answers.items()]
    alone, together = (listening.read_answers(voice, some) for some in (sheets[:1], sheets))
    assert np.array_equal(alone, together)
    assert alone.continuous.sum() == (len(list(stimuli.glob("*.wav"))) + 1) // 2
    assert not len(listening.read_answers(voice, sheets[1:]).left)  # all are ties
    command = ("costs", "compare", "--voice", voice.folder, "--join-cost", "kl", "--labels")
    assert "most listeners" in unisel(*command, *sheets)[1]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n").replace(",", ";"),
        lambda text: "Listener 1\n\n" + text.upper().replace(",", "\t") + "\n\t\n",
        lambda text: "\n".join(
            'note,"{1} ",{0}'.format(*row.split(",")) for row in text.split("\n")
        ),
        lambda text: text.replace(",yes", ",1").replace(",no", ", N"),
    ],
)
def test_sheets_as_people_save_them(voice, stimuli, tmp_path, retype):
    def read(retype):
        path = sheet(stimuli, tmp_path / "a.csv", lambda i: ("yes", "no", "")[i % 3], retype)
        return listening.read_answers(voice, [path])

    assert np.array_equal(read(retype), read(str))


@pytest.mark.parametrize(
    ("retype", "cause"),
    [
        (lambda text: text.replace("yes", "maybe"), "row 2 .*not 'maybe'"),
        (lambda text: text.replace("stimulus", "file"), "no header"),
        (lambda text: text.replace(".wav", ".mp3"), "not the name of a stimulus"),
        (lambda text: text + "\n0001-AA-000000_5-000000_9.wav,no", "another voice"),
    ],
)
def test_a_bad_sheet_names_the_cause(voice, stimuli, tmp_path, retype, cause):
    with pytest.raises(UniselError, match=cause):
        listening.read_answers(voice, [sheet(stimuli, tmp_path / "a", lambda i: "yes", retype)])
