import numpy as np
import pytest
import soundfile

from costs.builtin.spectral import Euclidean
from synth import UniselError, compare_splices
from synth.evaluation import listening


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


def test_labelled_splices_keep_their_real_edges(voice, stimuli, tmp_path):
    seen = set()

    class Spy(Euclidean):
        def embed(self, edges):
            seen.update(edges.recording)
            assert edges.around[0].tobytes() in edges.audio_of(edges.recording[0]).tobytes()
            return super().embed(edges)

    answers = sheet(stimuli, tmp_path / "a.csv", lambda i: "yes" if i % 2 else "no")
    assert not compare_splices([Spy()], voice.folder, labels=[answers]).failures
    assert seen and seen <= set(voice.names)
