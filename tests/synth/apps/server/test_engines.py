"""What the server does when voices change or break, and whose fault it says that is."""

import errno
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from costs.audio.samples import to_pcm
from costs.common.errors import SystemFault, UniselError
from synth import Synthesizer, conversions
from synth.apps.server import Access, Engines, make_app
from voices import catalogue
from voices.builder import build_voice

TEXT = "Hello again."


def client_of(voice, join_cost="euclidean", convert=None, caller="127.0.0.1"):
    app = make_app(Engines(str(voice), join_cost, convert and str(convert), {}), Access())
    return TestClient(app, "http://localhost", raise_server_exceptions=False, client=(caller, 1))


def ask(client, path="/v1/audio/speech", text=TEXT, **fields):
    return client.post(path, json={"input": text, "text": text, "response_format": "pcm"} | fields)


def samples(voice, convert=None):
    return to_pcm(Synthesizer(voice, "euclidean", convert).synthesize(TEXT).audio)


@pytest.mark.parametrize("by_name", [True, False])
def test_the_default_voice_follows_a_rebuild(new_home, voice, corpus, tmp_path, by_name):
    folder = catalogue.VOICES.place_for("mine") if by_name else tmp_path / "mine"
    shutil.copytree(voice.folder, folder)
    client = client_of("mine" if by_name else folder)
    before = ask(client).content
    shutil.rmtree(folder)
    build_voice(corpus, folder, jobs=1)
    assert before != ask(client).content == samples(folder).tobytes()


@pytest.mark.parametrize("by_name", [True, False])
def test_the_default_conversion_follows_a_new_training(new_home, voice, tmp_path, by_name):
    file = conversions.CONVERSIONS.place_for("theirs") if by_name else tmp_path / "theirs.vc"
    file.parent.mkdir(parents=True, exist_ok=True)
    john = conversions.open_model("john")
    file.write_bytes(john.to_bytes())
    client = client_of(voice.folder, convert="theirs" if by_name else file)
    before = ask(client).content
    file.write_bytes(replace(john, target_pitch=john.source_pitch).to_bytes())
    after = ask(client).content
    assert after != before
    np.testing.assert_allclose(np.frombuffer(after, "<i2"), samples(voice.folder, file), atol=2)


def test_a_settings_code_follows_what_it_holds_and_not_where(voice, voice_copy, tmp_path):
    def code(cost, folder=voice.folder, convert=None):
        return ask(client_of(folder, cost, convert), "/inspect/audio").json()["code"]

    source = "from costs.builtin.spectral import Euclidean\nclass Mine(Euclidean): "
    for folder, body in (("a", "pass"), ("same", "pass"), ("other", "changed = True")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(source + body)
    mine, same, other = (
        f"{tmp_path / folder / 'mine.py'}:Mine" for folder in ("a", "same", "other")
    )
    assert code(mine) == code(same, voice_copy)
    codes = [code(mine), code(other), code("euclidean"), code("euclidean", convert="john")]
    (voice_copy / "voice.json").write_text((voice_copy / "voice.json").read_text() + " ")
    assert len({*codes, code("euclidean", voice_copy)}) == 5


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (
            "/home/ann/mine.py:Mine,table=/secret/t.npy,weight=2",
            "mine.py:Mine,table=t.npy,weight=2",
        ),
        (r"C:\Users\ann\mine.py:Mine", "mine.py:Mine"),
        ("occ-gmm,rejection=0.1", "occ-gmm,rejection=0.1"),
    ],
)
def test_the_default_cost_has_a_name_of_its_own_with_no_folder(voice, given, name):
    choices = Engines(str(voice.folder), given, None, {}).choices
    assert choices.listing()["defaults"]["join_cost"] == name
    assert {choices.choose(None, asked, None).join_cost for asked in (name, "default")} == {given}


def assert_servers_fault(client, status, secret, **fields):
    for path in ("/v1/audio/speech", "/inspect/speech"):
        answer = ask(client, path, **fields)
        assert (answer.status_code, answer.json()["error"]["type"]) == (status, "server_error")
        assert str(secret) not in answer.text


def test_a_damaged_or_lost_voice_is_the_servers_fault(new_home, voice_copy, tmp_path, caplog):
    client = client_of(voice_copy)
    installed = shutil.copytree(voice_copy, catalogue.VOICES.place_for("broken"))
    (installed / "audio.npy").write_bytes(b"")
    assert_servers_fault(client, 500, tmp_path, voice="broken")
    assert str(installed) in caplog.text
    shutil.rmtree(voice_copy)
    assert_servers_fault(client, 500, tmp_path)


def test_a_broken_cost_is_the_servers_fault(voice, tmp_path):
    (plugin := tmp_path / "cost.py").write_text("raise RuntimeError")
    assert_servers_fault(client_of(voice.folder, f"{plugin}:Cost"), 500, tmp_path)


@pytest.mark.parametrize(
    ("stage", "fault", "status"),
    [
        ("__init__", SystemFault("cannot write /secret"), 503),
        ("read", SystemFault("cannot read /secret"), 503),
        ("speak", OSError(errno.EMFILE, "Too many open files", "/secret"), 503),
        ("speak", UniselError("the join cost failed (/secret/cost.py, line 3)"), 500),
        ("speak", KeyError("/secret"), 500),
    ],
)
def test_a_fault_at_any_stage_is_the_servers_and_passes(voice, monkeypatch, stage, fault, status):
    def fail(*_, **__):
        raise fault

    client = client_of(voice.folder)
    with monkeypatch.context() as patch:
        patch.setattr(Synthesizer, stage, fail)
        assert_servers_fault(client, status, "secret")
    assert ask(client).status_code == 200


def test_the_pages_mistakes_are_the_clients(voice):
    client = client_of(voice.folder)
    for path, fields, cause in [
        ("/inspect/speech", {"text": "東京"}, "nothing to say"),
        ("/inspect/audio", {"text": "7777777 " * 60}, "shorten the text"),
        ("/inspect/speech", {"bans": [["nowhere", 1]]}, "another voice"),
        ("/inspect/source", {"recording": voice.names[0], "time": 999}, "outside"),
    ]:
        answer = ask(client, path, **fields)
        assert answer.status_code == 400
        assert cause in answer.json()["error"]["message"]


def test_overlapping_requests_each_get_their_own_warnings(voice, monkeypatch):
    both_under_way, read = threading.Barrier(2, timeout=60), Synthesizer.read

    def read_in_step(*arguments, **options):
        both_under_way.wait()
        sentences = list(read(*arguments, **options))
        both_under_way.wait()
        return sentences

    monkeypatch.setattr(Synthesizer, "read", read_in_step)
    with client_of(voice.folder) as client, ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda t: ask(client, "/inspect/speech", t), ["Hi 東.", "Hi 京."])
        (east,), (capital,) = (answer.json()["warnings"] for answer in answers)
    assert "東" in east
    assert "京" in capital


def test_a_warning_from_loading_is_on_every_take_and_names_no_path(voice):
    client = client_of(voice.folder)
    for bans in ([], [], [[voice.names[0], 0.5]]):
        (warning,) = ask(client, "/inspect/speech", convert="john", bans=bans).json()["warnings"]
        assert "conversion john was trained from" in warning
    assert ask(client, "/inspect/speech").json()["warnings"] == []


def test_only_this_machine_learns_the_voices_folder(voice):
    here, away = (
        client_of(voice.folder, caller=caller).get("/inspect/settings").json()["voice_arguments"]
        for caller in ("127.0.0.1", "192.0.2.1")
    )
    assert str(voice.folder) in here["voice"]
    assert away == {"heart": "heart", "lj": "lj", "voice": None}


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_every_cost_can_be_used_with_256_descriptors(serve):
    import resource

    address, _ = serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    with httpx2.Client(base_url=address, trust_env=False, timeout=600) as web:
        for join_cost in web.get("/v1/voices").json()["join_costs"]:
            for convert in ("none", "john"):
                assert ask(web, join_cost=join_cost, convert=convert).status_code == 200
