import json
from itertools import pairwise

import numpy as np
import pytest

from costs.builtin.spectral import Euclidean
from synth import Synthesizer, UniselError, compare_speech
from synth.evaluation.speech_comparison import SENTENCES
from voices.script import english

LINES = ["A fox crossed the road, slowly.", "Who left these boots? They are muddy."]


@pytest.fixture
def compare(unisel, voice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text("\n\n".join(LINES))
    command = ("costs", "compare", "--voice", voice.folder, "--join-cost", "kl")
    return lambda *options: unisel(*command, "--speech", "--lines", "lines.txt", *options)


def test_the_figures_agree_with_the_timings_of_the_same_speech(voice):
    def units(cost):
        return Synthesizer(voice.folder, cost).synthesize(" ".join(LINES)).units

    ours, plain = units("kl"), units("none")
    spoken = [(a, b) for a, b in zip(ours, plain, strict=True) if a.phone != "PAU"]
    joins = sum(b.joined and {a.phone, b.phone} != {"PAU"} for a, b in pairwise(ours))
    differing = [(a.recording, a.source_start) != (b.recording, b.source_start) for a, b in spoken]

    result = compare_speech(["kl"], voice.folder, lines=LINES)
    figures, baseline = result.figures["kl"], result.figures["none"]
    seconds = sum(unit.end - unit.start for unit, _ in spoken)
    assert figures["joins_per_s"].value == pytest.approx(joins / seconds)
    assert figures["units_differing"].value == pytest.approx(np.mean(differing))
    change = figures["rough_joins"].value - baseline["rough_joins"].value
    assert result.changes["kl"]["rough_joins"].value == pytest.approx(change)
    ranking = [row["rough_joins"].value for row in result.figures.values()]
    assert ranking == sorted(ranking)


def test_the_command_gives_a_table_and_json_with_a_row_for_none(compare):
    assert {row.split()[0] for row in compare()[1].splitlines()[:3]} == {"cost", "kl", "none"}
    report = json.loads(compare("--json")[1])
    for key in ("speech", "speech_margin", "change", "change_margin"):
        assert report[key].keys() == {"kl", "none"}
        assert all(type(report[key]["kl"][m]) is float for m in ("joins_per_s", "rough_joins"))
    heavy = json.loads(compare("--json", "--weight", "join=20")[1])["speech"]
    assert all(heavy[c]["joins_per_s"] < report["speech"][c]["joins_per_s"] for c in heavy)


def test_one_line_has_no_margins(compare, tmp_path):
    (tmp_path / "lines.txt").write_text("Hello.")
    assert "±?" in compare()[1]
    assert json.loads(compare("--json")[1])["speech_margin"]["kl"]["rough_joins"] is None


def test_a_broken_cost_stops_no_other(voice):
    broken = type("Broken", (Euclidean,), {"embed": lambda _, e: 1 / 0})
    result = compare_speech([broken(), "kl"], voice.folder, lines=LINES)
    assert "Broken failed: ZeroDivisionError" in result.failures["Broken"]
    assert result.figures.keys() == {"kl", "none"}
    with pytest.raises(UniselError, match="ZeroDivisionError"):
        compare_speech([broken()], voice.folder, lines=LINES)


@pytest.mark.parametrize(
    "function", ["lambda audio, rate: len(audio) / rate", "lambda audio: [len(audio) / 24000]"]
)
def test_a_scorer_is_averaged_over_lines(compare, voice, tmp_path, function):
    (tmp_path / "mine.py").write_text(f"seconds = {function}")
    report = json.loads(compare("--json", "--scorer", "mine.py:seconds")[1])
    tts = Synthesizer(voice.folder, "kl")
    mean = np.mean([tts.synthesize(line).timeline.seconds for line in LINES])
    assert report["speech"]["kl"]["score"] == pytest.approx(mean, rel=1e-4)


@pytest.mark.parametrize(
    ("scorer", "code", "cause"),
    [
        ("mine.py", "", "FILE.py:FUNCTION"),
        ("other.py:f", "", "no file other.py"),
        ("mine.py:f", "f = 3", "no function 'f'"),
        ("mine.py:f", "import nowhere", "scorer mine.py:f failed: ModuleNotFoundError"),
        ("mine.py:f", "def f(): pass", "must take (audio, sample_rate)"),
        ("mine.py:f", "def f(audio):\n    return 1 / 0", "mine.py, line 2"),
        ("mine.py:f", "def f(audio): pass", "one finite number, not None"),
        ("mine.py:f", "def f(audio): return audio", "one finite number"),
        ("mine.py:f", "def f(audio): return float('nan')", "one finite number, not nan"),
        ("mine.py:f", "left = [1, 2]\ndef f(audio): return left.pop()", "failed: IndexError"),
    ],
)
def test_a_scorers_fault_is_named(compare, tmp_path, scorer, code, cause):
    (tmp_path / "mine.py").write_text(code)
    status, output, errors = compare("--scorer", scorer)
    assert (status, output) == (1, "") and cause in errors.splitlines()[-1]


def test_options_that_would_be_ignored_are_refused(unisel, compare):
    assert "add --speech" in unisel("costs", "compare", "--weight", "join=1")[2]
    assert "omit it" in compare("--plot", "roc.png")[2]


def test_the_built_in_voice_recorded_none_of_the_sentences():
    recorded = english.written()
    sentences = SENTENCES.read_text(encoding="utf-8").splitlines()
    assert len(set(sentences) - set(recorded)) == 100
