import re
from pathlib import Path

import numpy as np
import pytest
import soundfile

from costs import check_join_cost
from costs.builtin.spectral import Euclidean
from costs.plugins.registry import JOIN_COSTS
from synth import Synthesizer, UniselError
from synth.evaluation.benchmark import SAMPLE_LINES
from synth.selection.builtin_targets import Predicted
from voices.store.cache.entries import entries

TEXT = "Swapping the cost should change how these words are joined."
PLUG_IN = """
import numpy as np
from costs import JoinCost
from {helper} import POWER

class Mine(JoinCost):
    def __init__(self, bands=8, label="x"):
        self.bands, self.label = bands, label

    def fit(self, natural):
        with open({log!r}, "a") as log:
            log.write("fit ")
        self.sizes_ = {{phone: len(left) for phone, (left, _) in natural.items()}}
        return self

    def embed(self, edges):
        return np.abs(np.fft.rfft(edges.frames))[:, : self.bands] ** POWER

    def matrix(self, left, right, phones):
        assert self.sizes_["PAU"] > 0
        return np.abs(left[:, None] - right).sum(axis=2)
"""


@pytest.fixture
def plug_in(tmp_path, new_home):
    helper = re.sub(r"\W", "_", tmp_path.name)
    (tmp_path / f"{helper}.py").write_text("POWER = 0.5")
    path = tmp_path / "mine.py"
    path.write_text(PLUG_IN.format(helper=helper, log=str(tmp_path / "log")))
    return path


def chosen(voice, cost, text=TEXT):
    units = Synthesizer(voice.folder, cost).synthesize(text).units
    return [(unit.recording, unit.source_start) for unit in units]


@pytest.mark.parametrize("name", [name for name in JOIN_COSTS.built_in if name != "euclidean"])
def test_every_cost_speaks_in_its_own_way_and_the_same_from_the_cache(voice, name):
    request = name + ",most_components=2" * name.startswith("occ")
    text = " ".join(SAMPLE_LINES)  # on one sentence, two costs may well agree
    first = chosen(voice, request, text)
    assert first != chosen(voice, "euclidean", text)
    assert first == chosen(voice, request, text)


@pytest.mark.parametrize(("scale", "offset"), [(1024, -4096), (1e-41, 0), (1e60, 0), (1, 1e10)])
def test_a_costs_scale_and_offset_do_not_matter(voice, scale, offset):
    class Rescaled(Euclidean):
        def matrix(self, left, right, phones):
            return scale * super().matrix(left, right, phones).astype(float) + offset

    assert chosen(voice, Rescaled()) == chosen(voice, "euclidean")


@pytest.mark.parametrize("scale", [2.0**-100, 2.0**100])
def test_nor_does_the_scale_of_a_distances_embeddings(voice, scale):
    class Rescaled(Euclidean):
        def embed(self, edges):
            return scale * super().embed(edges)

    assert chosen(voice, Rescaled()) == chosen(voice, "euclidean")


@pytest.mark.parametrize("factor", [np.inf, np.nan, -1, 1e39])
@pytest.mark.parametrize("name", ["search_weight", "search_width", "prosody_weight"])
def test_a_factor_that_the_search_cannot_use_is_refused(voice, name, factor):
    setattr(cost := Euclidean(), name, factor)
    with pytest.raises(UniselError, match=f"{name} must be from 0"):
        Synthesizer(voice.folder, cost)
    with pytest.raises(AssertionError, match=name):
        check_join_cost(cost)


@pytest.mark.parametrize("never", [1e9, 1e30])
def test_a_huge_target_cost_on_some_units_changes_no_other_choice(voice, never):
    class Avoiding(Predicted):
        def __init__(self, penalty):
            self.penalty = penalty

        def matrix(self, targets, candidates):
            avoided = candidates.numbers % 7 == 0
            avoided[3] = True  # a whole column
            return np.where(avoided, self.penalty, super().matrix(targets, candidates))

    def units(penalty):
        speech = Synthesizer(voice.folder, target_cost=Avoiding(penalty)).synthesize(TEXT)
        return [(unit.recording, unit.source_start) for unit in speech.units][8:]

    assert units(never) == units(1000)


def test_a_short_row_of_the_built_in_target_cost_repeats_its_last(voice):
    class Watching(Predicted):
        def matrix(self, targets, candidates):
            costs, repeats = super().matrix(targets, candidates), np.diff(candidates.numbers) == 0
            steps.extend(np.diff(costs)[repeats])
            return costs

    steps = []
    Synthesizer(voice.folder, target_cost=Watching()).synthesize(TEXT)
    assert steps and not any(steps)


def test_a_cost_that_covers_prosody_gets_no_terms_from_the_engine(voice):
    class Flat(Euclidean):
        covers_prosody = True

        def matrix(self, left, right, phones):
            return np.zeros((len(left), len(right)))

    def different_join_costs(cost):
        units = Synthesizer(voice.folder, cost).synthesize(TEXT).units
        return len({round(unit.join_cost, 3) for unit in units})

    cost = Flat()
    assert different_join_costs(cost) <= 3  # none, or the penalty inside a phone or at its edge
    cost.covers_prosody = False
    assert different_join_costs(cost) > 12


def test_the_cache_notices_code_and_settings(voice, plug_in):
    def fits(settings=""):
        Synthesizer(voice.folder, f"{plug_in}:Mine{settings}")
        assert sum("Mine" in entry.name for entry in entries()) == 1
        return (plug_in.parent / "log").read_text().count("fit")

    assert [fits(), fits(), fits(",bands=9"), fits(", label=x,bands=9")] == [1, 1, 2, 2]
    assert JOIN_COSTS.make(f"{plug_in}:Mine,label=a,b").label == "a,b"
    plug_in.write_text(plug_in.read_text().replace("sum(", "max("))
    assert [fits(",bands=9"), fits(",bands=9")] == [3, 3]
    next(plug_in.parent.glob("test_*.py")).write_text("POWER = 0.3")
    assert fits(",bands=9") == 4


def test_cache_info_and_clear(unisel, voice, new_home):
    before = chosen(voice, "kl")
    assert "join cost KullbackLeibler" in unisel("cache", "info")[1]
    assert unisel("cache", "clear")[0] == 0
    assert unisel("cache", "info")[1].startswith("0 MB")
    assert chosen(voice, "kl") == before


@pytest.mark.parametrize(
    ("old", "new", "suffix", "cause"),
    [
        ("", "", ",colour=1", "no setting 'colour'; it has bands, label"),
        ("", "", ",bands=many", "takes a value such as 8"),
        ("class Mine(JoinCost)", "class Mine", "", "not a subclass"),
        ("class Mine", "class Other", "", "Mine"),
        ("import numpy", "import no such", "", "SyntaxError"),
        ("import numpy as np", "raise SystemExit(3)", "", "SystemExit"),
        ("def matrix", "def matrices", "", "abstract"),
        ("** POWER", "** POWDER", "", r"Mine failed: NameError.*mine.py, line 17"),
        (".sum(axis=2)", ".sum(axis=2).T", "", "Mine failed.*matrix must have the shape"),
        (".sum(axis=2)", ".sum(axis=2) * (1 if len(set(phones)) == 1 else np.nan)", "", "finite"),
    ],
)
def test_a_broken_plug_in_is_named(voice, plug_in, old, new, suffix, cause):
    plug_in.write_text(plug_in.read_text().replace(old, new))
    with pytest.raises(UniselError, match=cause):
        chosen(voice, f"{plug_in}:Mine{suffix}")


def test_entry_points_are_found_and_a_broken_one_stops_no_other(
    unisel, voice, plug_in, monkeypatch
):
    (info := plug_in.parent / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[unisel.join_costs]\nbad = gone:X\nmine = mine:Mine\n")
    monkeypatch.syspath_prepend(plug_in.parent)
    code, output, errors = unisel("costs", "list")
    assert code == 0
    assert {*JOIN_COSTS.built_in, "mine"} <= {line.split()[0] for line in output.splitlines()}
    assert "the join cost bad failed: ModuleNotFoundError" in errors
    assert chosen(voice, "mine") == chosen(voice, f"{plug_in}:Mine")


def test_the_tutorials_cost_passes_the_check_and_speaks(unisel, voice, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "your-own-cost.md").read_text(encoding="utf-8")
    (path := tmp_path / "bands.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    check_join_cost(JOIN_COSTS.make(f"{path}:Bands"))
    options = ("--voice", voice.folder, "--join-cost", f"{path}:Bands,count=12")
    assert unisel("say", TEXT, *options, "-o", tmp_path / "a.wav")[0] == 0
    assert soundfile.info(tmp_path / "a.wav").duration > 2
