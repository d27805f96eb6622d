import pytest

from voices.builder import build_voice
from voices.catalogue import VOICES, open_voice
from voices.store.cache.entries import entries


@pytest.fixture
def mine(corpus, new_home):
    (corpus / "LICENSE").write_text("Free to use.")
    build_voice(corpus, VOICES.place_for("mine"), jobs=1)
    open_voice("mine")
    return VOICES.place_for("mine")


def test_removing_a_voice_leaves_nothing_of_it(unisel, mine):
    assert unisel("voice", "remove", "mine") == (0, "", "")
    assert not mine.exists()
    assert [entry.name for entry in entries()] == ["alignments"]  # the corpus's


@pytest.mark.parametrize("damaged", [False, True])
def test_removing_a_voice_keeps_the_users_own_files(unisel, mine, damaged):
    (mine / "takes").mkdir()
    own = ["LICENSE", "model_mine.npy", "notes.txt", "takes/1.wav"]
    for name in own:
        (mine / name).write_text("mine")
    if damaged:
        (mine / "voice.json").write_text("{")
    code, _, errors = unisel("voice", "remove", "mine")
    assert (code, VOICES.names()) == (0, ["heart", "lj"])
    assert "LICENSE, model_mine.npy, notes.txt, takes" in errors
    assert {p for p in mine.rglob("*") if p.is_file()} == {mine / name for name in own}
    for action in ("remove", "info"):
        assert "there is no voice 'mine'" in unisel("voice", action, "mine")[2]


def test_the_name_of_a_removed_voice_can_be_used_again(unisel, mine, corpus):
    (mine / "notes.txt").write_text("mine")
    unisel("voice", "remove", "mine")
    build_voice(corpus, mine, jobs=1)
    assert open_voice("mine").summary.recordings == 4
    assert (mine / "notes.txt").read_text() == "mine"
