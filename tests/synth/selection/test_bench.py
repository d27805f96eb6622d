"""What a researcher can reach: weights by name, the lattice, and the n best paths."""

import json

import pytest

from synth import Pruning, Synthesizer, UniselError

TEXT = "Every path has its price."


def sources(speech):
    return tuple((unit.recording, unit.source_start) for unit in speech.units)


def test_a_weight_on_the_command_line_changes_the_search(say, tmp_path):
    def joins(*options):
        assert say(TEXT, "-o", "a.wav", "--timings", "a.json", *options)[0] == 0
        return sum(u["joined"] for u in json.loads((tmp_path / "a.json").read_text())["units"])

    free = ("--join-cost", "none", "--weight", "join=0", "--weight", "Phone-Edge-Join = 0")
    assert joins("--weight", "join=50", "--weight", "beam=100") < joins() < joins(*free)


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("joint=1", "no weight 'joint'; choose from spectrum"),
        ("join", "such as join=0.5"),
        ("join=-1", "join must be from 0"),
        ("join=nan", "join must be from 0"),
        ("beam=2.5", "beam must be a whole number"),
        ("beam=inf", "beam must be a whole number"),
        ("candidates=1e9", "from 1 to 10000"),
    ],
)
def test_a_bad_weight_names_the_cause(say, weight, cause):
    code, _, errors = say(TEXT, "-o", "a.wav", "--weight", weight)
    assert (code, errors.count("\n")) == (1, 1)
    assert cause in errors


def test_the_chosen_units_are_in_the_lattice_at_their_costs(tts):
    for unit, column in zip(tts.synthesize(TEXT).units, tts.lattice(TEXT), strict=True):
        costs = {(c.recording, c.source_start): c.target_cost for c in column}
        assert costs[unit.recording, unit.source_start] == unit.target_cost
        assert list(costs.values()) == sorted(costs.values())


def test_the_n_best_differ_and_start_with_what_an_unpruned_beam_finds(tts, voice):
    paths = tts.n_best(TEXT, 12)
    assert len(set(map(sources, paths))) == 12
    assert [path.cost for path in paths] == sorted(path.cost for path in paths)
    widest = Synthesizer(voice.folder, pruning=Pruning(beam=1000)).synthesize(TEXT)
    assert paths[0].audio.tobytes() == widest.audio.tobytes()
    with pytest.raises(UniselError, match="a sentence at a time"):
        tts.n_best("One. Two.", 2)
