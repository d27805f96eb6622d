import json
from math import comb

import pytest

from costs.common.errors import UniselError
from synth.evaluation.preferences import read_preferences, sign_test

KL, PLAIN, JOHN = "kl on lj", "euclidean on lj", "kl on lj as john"
HEADER = "trial,listener,sentence,first,second,preferred"
ANN = f"""{HEADER}
ta-1,Ann,"Well, ""café""; no?",{KL},{PLAIN},first
ta-2,Ann,Two.,{PLAIN},{KL},second
ta-3,Ann,Three.,{PLAIN},{KL},first
ta-4,Ann,Four.,{KL},{PLAIN},neither
ta-5,Ann,Five.,{KL},{PLAIN},
"""
BO = f"""{HEADER}
tb-1,Bo,One.,{PLAIN},{KL},second
tb-2,Bo,Two.,{KL},{PLAIN},first
tc-1,Bo,One.,{KL},{JOHN},second
"""
POOLED = [(KL, PLAIN, 4, 1, 1, 2, 12 / 32), (JOHN, KL, 1, 0, 0, 1, 1)]


@pytest.fixture
def sheets(tmp_path):
    def write(*texts, encoding="utf-8"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode(encoding))
        return paths

    return write


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 5), (9, 1), (0, 6), (560, 640)])
def test_the_sign_test_counts_a_fair_coins_outcomes(wins, losses):
    tosses = wins + losses
    as_uneven = [k for k in range(tosses + 1) if abs(2 * k - tosses) >= abs(wins - losses)]
    right = sum(comb(tosses, k) for k in as_uneven) / 2**tosses
    assert sign_test(wins, losses) == pytest.approx(right)


def test_listeners_are_pooled_and_a_trial_counts_once(sheets):
    earlier_download = "\n".join(ANN.splitlines()[:3])
    for texts in ([ANN, BO], [BO, earlier_download, ANN, ANN], [ANN + BO]):
        assert read_preferences(sheets(*texts)) == [pytest.approx(row) for row in POOLED]


def six_wins(test, winner, loser, codes=()):
    header = HEADER + ",first code,second code" * bool(codes)
    rows = [[f"{test}-{n}", test, "Hi.", winner, loser, "first", *codes] for n in range(6)]
    return "\n".join([header, *map(",".join, rows)])


def test_settings_of_one_name_are_pooled_only_if_their_codes_agree(sheets, caplog):
    ann, bo = (six_wins(test, KL, PLAIN, ["s1", "s0"]) for test in ("ta", "tb"))
    assert [row[:4] for row in read_preferences(sheets(ann, bo))] == [(KL, PLAIN, 12, 0)]
    assert not caplog.text
    results = read_preferences(sheets(ann, six_wins("tb", PLAIN, KL, ["s0", "s2"])))
    assert [row[:4] for row in results] == [
        (PLAIN, f"{KL} [s2]", 6, 0),
        (f"{KL} [s1]", PLAIN, 6, 0),
    ]
    assert "counted apart" in caplog.text


def test_a_cost_that_a_sheet_calls_default_is_not_pooled_with_another_tests(sheets):
    ann, bo = six_wins("ta", "default on lj", KL), six_wins("tb", KL, "default on lj")
    assert [row[:4] for row in read_preferences(sheets(ann))] == [("default on lj", KL, 6, 0)]
    assert [row[:4] for row in read_preferences(sheets(ann, bo))] == [
        ("default on lj [ta]", KL, 6, 0),
        (KL, "default on lj [tb]", 6, 0),
    ]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n").replace(",", ";"),
        lambda text: "My test\n\n" + text.replace(",", "\t") + "\t\t\n",
        lambda text: text.replace("first", " First ").replace("trial", "TRIAL"),
        lambda text: (
            text.replace("Two.", '"Two\nlines."')
            .replace("\nt", "\nnote,t")
            .replace("trial", "remark,trial")
        ),
    ],
)
def test_sheets_as_people_save_them(sheets, retype):
    assert read_preferences(sheets(retype(ANN))) == read_preferences(sheets(ANN))


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([ANN.replace("neither", "B")], "row 5 .*first, second or neither, not 'B'"),
        ([ANN, ANN.replace("neither", "first")], "row 5 of .*1.csv.* otherwise in row 5 of .*0"),
        ([ANN.replace("ta-2", "")], "row 3 .*nothing under 'trial'"),
        ([ANN.replace(PLAIN, KL)], "same setting"),
        ([ANN.replace("sentence", "preferred")], "two columns 'preferred'"),
        ([HEADER], "no answers"),
    ],
)
def test_a_bad_sheet_names_the_cause(sheets, texts, cause):
    with pytest.raises(UniselError, match=cause):
        read_preferences(sheets(*texts))


def test_the_command_prints_a_table_or_json(unisel, sheets):
    command = ("costs", "compare", "--labels")
    paths = sheets(ANN, BO, encoding="utf-16")
    row = unisel(*command, *paths)[1].splitlines()[1]
    assert row.split() == f"{KL} {PLAIN} 4 1 1 2 0.38".split()
    first = json.loads(unisel(*command, *paths, "--json")[1])["preferences"][0]
    counts = {"prefer_a": 4, "prefer_b": 1, "neither": 1, "listeners": 2}
    assert first == {"a": KL, "b": PLAIN, **counts, "p": pytest.approx(0.375)}


def test_the_command_refuses_what_it_would_have_to_ignore(unisel, sheets):
    command = ("costs", "compare", "--labels")
    assert "run of its own" in unisel(*command, *sheets(ANN, "stimulus,audible join\n"))[2]
    assert "--plot" in unisel(*command, *sheets(ANN), "--plot", "roc.png")[2]
    assert "'stimulus' + 'audible join', nor with 'trial'" in unisel(*command, *sheets("a,b"))[2]
