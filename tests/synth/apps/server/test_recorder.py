"""`unisel voice record`: its requests, and its page in Chromium with a file as the microphone."""

import importlib.util
import re
import shutil
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from costs.audio.samples import resample, to_float
from synth.apps.server.recorder import recorder_app
from voices.catalogue import VOICES, describe
from voices.corpus.read.layouts import read_corpus
from voices.language.utterance import phones_of
from voices.script.script import Script

pytest.importorskip("pocketsphinx")
PCM = {"Content-Type": "audio/pcm"}
MICROPHONE_RATE = 44_100  # that of Chromium's fake device
HISS = np.random.default_rng(0).integers(-3000, 3000, 2 * MICROPHONE_RATE).astype(np.int16)


@pytest.fixture
def folder(tmp_path, new_home):
    return tmp_path / "my takes"


@pytest.fixture(scope="module")
def readings(recordings):
    """Three of the script's sentences, each with a reading of it at 24 kHz."""
    return {recording.text: to_float(recording.audio) for recording in recordings[:3]}


@contextmanager
def recorder(folder):
    with recorder_app(folder) as app:
        yield TestClient(app, "http://127.0.0.1:8001")


def send(client, text, audio, rate=24_000, headers=PCM):
    body, query = audio.astype("<f4").tobytes(), {"text": text, "rate": rate}
    return client.post("/record/take", params=query, content=body, headers=headers)


def in_use(folder):
    corpus = read_corpus(folder)
    assert not corpus.left_out
    return {entry.name: entry.text for entry in corpus.entries}


def saved(folder):
    return {path.stem: soundfile.read(path, dtype="float32")[0] for path in folder.rglob("*.wav")}


def test_every_take_is_kept_and_only_the_accepted_ones_are_built(folder, readings, unisel):
    (one, first), (two, second), _ = readings.items()
    clipped = (8 * second).clip(-0.5, 0.5)
    with recorder(folder) as client:
        good, better = (send(client, one, audio).json() for audio in (first, first / 2))
        assert good["faults"] == better["faults"] == []
        wrong, silent = (send(client, one, audio).json() for audio in (second, 0 * first))
        assert wrong["faults"] and not wrong["usable"] and silent["faults"] == ["it is silent"]
        assert client.post("/record/keep", json={"name": wrong["name"]}).status_code == 400
        loud = send(client, two, clipped).json()
        assert "clipped" in loud["faults"][0]
        assert in_use(folder) == {better["name"]: one}

        client.post("/record/keep", json={"name": loud["name"]})
        assert in_use(folder) == {better["name"]: one, loud["name"]: two}
        client.post("/record/skip", json={"text": two})
    takes = saved(folder)
    sent = [first, first / 2, second, 0 * first, clipped]
    for name, audio in zip(sorted(takes), sent, strict=True):
        assert np.array_equal(takes[name], audio)
    assert unisel("voice", "build", folder, "--name", "me")[0] == 0
    assert (describe("me").recordings, describe("me").left_out) == (1, {})


def test_the_work_resumes_even_after_a_stop_in_the_middle_of_a_move(folder, readings):
    (one, first), (two, second), _ = readings.items()
    with recorder(folder) as client:
        client.post("/record/skip", json={"text": next(Script.of().ordered([one]))})
        name = send(client, one, first).json()["name"]
        before = client.get("/record/standing").json()
    assert before["sentence"] == list(Script.of().ordered([one]))[1]
    assert (before["recordings"], before["seconds"]) == (1, len(first) / 24_000)

    (folder / f"{name}.txt").rename(folder / ".unused" / f"{name}.txt")
    with recorder(folder) as client:
        assert client.get("/record/standing").json() == before
        assert send(client, two, second).json()["name"] != name
        assert client.get("/record/standing").json()["diphones"] > before["diphones"]


def test_one_wrong_word_is_named(folder, readings, recordings):
    recording = recordings[0]
    word = next(n for n, word in enumerate(recording.words) if word.text == "potatoes")
    first, last = (len(phones_of(recording.words[:n])) - 1 for n in (word, word + 1))
    start, end = recording.ends[first], recording.ends[last]
    misread = to_float(recording.audio)
    misread[start:end] = to_float(recordings[1].audio[12_000:][: end - start])
    with recorder(folder) as client:
        assert not any(send(client, *reading).json()["faults"] for reading in readings.items())
        answer = send(client, recording.text, misread).json()
    assert not answer["usable"] and "potatoes" in answer["faults"][0]


def test_the_users_own_recordings_count_and_never_move(corpus, recordings, new_home):
    with recorder(corpus) as client:
        assert client.get("/record/standing").json()["recordings"] == 4
        name = send(client, recordings[0].text, to_float(recordings[0].audio)).json()["name"]
    assert in_use(corpus).keys() == {name, *(recording.name for recording in recordings[:4])}


def test_a_name_that_it_built_is_not_replaced_once_it_is_another_voice(folder, readings, voice):
    def build(**asked):
        answer = client.post("/record/build", json={"name": "me", **asked})
        while (state := client.get("/record/build").json()["state"]) == "building":
            time.sleep(0.1)
        return state if answer.is_success else answer.json()["error"]["code"]

    with recorder(folder) as client:
        for reading in list(readings.items())[:2]:
            send(client, *reading)
            assert build() == "built"
        shutil.rmtree(VOICES.place_for("me"))
        shutil.copytree(voice.folder, VOICES.place_for("me"))
        assert (build(), describe("me").recordings) == ("voice_exists", len(voice.names))
        assert (build(replace=True), describe("me").recordings) == ("built", 2)


def test_the_guards(folder, readings):
    text, audio = next(iter(readings.items()))
    with recorder(folder) as client:
        refused = [
            (400, send(client, text, audio, headers=PCM | {"Host": "other.test"})),
            (403, send(client, text, audio, headers=PCM | {"Origin": "http://127.0.0.1:9"})),
            (403, client.get("/record/standing", headers={"Sec-Fetch-Site": "cross-site"})),
            (400, send(client, text, audio, headers={"Content-Type": "text/plain"})),
            (400, client.post("/record/build", content='{"name": "a"}', headers=PCM)),
            (413, send(client, text, np.zeros(6_000_001))),
            (413, client.post("/record/skip", json={"text": "a" * 10**6})),
            (400, send(client, text, np.zeros(31 * 24_000))),
            (400, send(client, text, audio[:0])),
            (400, send(client, text, audio * np.nan)),
            (400, send(client, text, audio, rate=0)),
            (400, send(client, "Not in the script.", audio)),
            (400, client.post("/record/keep", json={"name": "../take_0001"})),
            (400, client.post("/record/build", json={"name": "../up"})),
            (409, client.post("/record/speech", json={"text": "Hello."})),
        ]
        assert [answer.status_code for _, answer in refused] == [code for code, _ in refused]
        assert all(answer.json()["error"]["message"] for _, answer in refused)
        assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert not saved(folder)


def test_a_mistake_at_the_start_gets_a_message(unisel, folder, tmp_path, monkeypatch):
    def cause(*arguments):
        code, _, errors = unisel("voice", "record", "--port", 0, *arguments)
        assert (code, errors.count("\n")) == (1, 1)
        return errors

    (tmp_path / "file").touch()
    assert "is a file" in cause(tmp_path / "file")
    assert "--from FILE" in cause(folder, "--language", "letters:ee")
    with recorder(folder):
        assert "another recorder" in cause(folder)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "[serve]" in cause(folder)


@pytest.fixture(scope="module")
def browser_flags(tmp_path_factory):
    soundfile.write(path := tmp_path_factory.mktemp("mic") / "hiss.wav", HISS, MICROPHONE_RATE)
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return [*fake, f"--use-file-for-fake-audio-capture={path}"]


@pytest.fixture
def page(folder, readings, start_unisel, open_url):
    """On a phone, with a script of only the sentences that there are readings of."""
    folder.mkdir()
    (folder / ".skipped").write_text(
        "\n".join(set(Script.of().sentences) - readings.keys()), "utf-8"
    )
    process = start_unisel("voice", "record", folder, "--port", 0)
    try:
        address = next(line for line in process.stderr if b"Listening on" in line).split()[-1]
        threading.Thread(target=process.stderr.read, daemon=True).start()
        page = open_url(address.decode(), phone=True)
        expect(page.locator("#record")).to_be_focused()
        yield page
    finally:
        process.kill()
        process.wait()


def record(page, audio=None):
    """Make a take. `audio` stands in for it, since a busy machine would garble live speech."""

    def replace(route):
        samples = resample(audio, 24_000, int(re.search(r"rate=(\d+)", route.request.url)[1]))
        route.continue_(post_data=samples.astype("<f4").tobytes())

    if audio is not None:
        page.route("**/record/take?*", replace, times=1)
    page.keyboard.press("r")
    expect(page.locator("#record")).to_contain_text("Stop")
    expect(page.locator("#level")).not_to_have_attribute("value", re.compile("^-(60|100)$"))
    with page.expect_request("**/record/take?*"):
        page.keyboard.press("Space")
    expect(page.locator("#reading .status")).to_contain_text(re.compile(r"saved"))


def test_the_microphone_is_saved_sample_for_sample_even_after_a_failure(page, folder):
    page.route("**/record/take?*", lambda route: route.abort(), times=1)
    record(page)
    expect(page.get_by_role("button", name="Save again")).to_be_focused()
    expect(page.locator("#record")).to_be_disabled()
    page.keyboard.press("Enter")
    expect(page.locator("#faults")).to_contain_text("noisy")
    assert not in_use(folder)

    # A busy machine may drop samples, so look for one stretch that came through whole.
    (path,) = folder.rglob("*.wav")
    take, rate = soundfile.read(path)
    assert rate == MICROPHONE_RATE
    samples, source = np.rint(take * 32768).astype(np.int16), HISS.tobytes()
    assert any(samples[i : i + 200].tobytes() in source for i in range(0, len(take) - 200, 200))


def test_from_the_first_take_to_speech_by_keyboard(page, folder, readings, heard, voice_copy):
    prompt, status = page.locator("#prompt"), page.locator("#building .status")
    page.locator("#name").press("Enter")
    expect(status).to_contain_text("no usable recording")
    page.locator("#record").focus()

    first = prompt.inner_text()
    record(page, readings[first] * 0)
    expect(page.locator("#faults")).to_have_text("it is silent")
    record(page, readings[first])
    expect(page.locator("#next")).to_be_focused()
    expect(page.locator("#amount")).to_contain_text("1 recording,")
    page.keyboard.press("p")
    page.wait_for_function("() => document.querySelector('#take').played.length")
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    page.keyboard.press("Space")
    expect(prompt).not_to_have_text(first)

    second = prompt.inner_text()
    page.keyboard.press("s")
    expect(prompt).to_have_text(*(readings.keys() - {first, second}))
    assert in_use(folder) == {"take_0002": first}

    VOICES.folder.mkdir(parents=True, exist_ok=True)
    voice_copy.rename(VOICES.place_for("my-takes"))
    for key in ("Tab", "Tab", "Enter"):  # past Skip, to the name
        page.keyboard.press(key)
    expect(status).to_contain_text("already")
    assert describe("my-takes").recordings > 1
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#speech")).to_have_attribute("src", re.compile("^data:"))
    assert describe("my-takes").recordings == 1
    assert np.abs(heard(page.locator("#speech"))).max() > 1000
