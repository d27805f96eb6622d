import base64
import io
import os
import shutil

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

from costs.audio import to_pcm
from synth import Synthesizer

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not (CHROMIUM or "CI" in os.environ), reason="needs Chromium")
TEXT = "A bad word is mended."


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
    page.on(
        "request", lambda r: r.url.startswith(("http://127.0.0.1", "data:")) or faults.append(r)
    )
    page.goto(address)
    expect(page.get_by_label("Voice")).to_have_value("voice")
    yield page
    page.close()
    assert not faults


def settle(page):
    expect(page.locator('.take[aria-busy="false"]')).to_have_count(2)
    expect(page.locator("#status")).to_be_empty()


def speak(page, text=TEXT):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Speak").click()
    settle(page)
    return page.locator(".take").all()


def heard(audio):
    data = base64.b64decode(audio.get_attribute("src").partition(",")[2])
    return soundfile.read(io.BytesIO(data), dtype="int16")[0]


def test_two_takes_side_by_side_with_their_joins(page, tts):
    a, b = speak(page)
    speech = tts.synthesize(TEXT)
    assert np.array_equal(heard(a.locator("audio")), to_pcm(speech.audio))
    assert a.locator(".joined").count() == sum(unit.joined for unit in speech.units)
    assert len(set(a.locator(".joined").evaluate_all("b => b.map(x => x.style.borderColor)"))) > 3
    assert a.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
    assert a.bounding_box()["y"] == b.bounding_box()["y"]
    b.get_by_label("Conversion").select_option("john")
    settle(page)
    john = Synthesizer(tts.voice.folder, "mahalanobis", "john").synthesize(TEXT)
    np.testing.assert_allclose(heard(b.locator("audio")), to_pcm(john.audio), atol=2)


def test_a_unit_plays_in_its_source_and_two_clicks_ban_it(page, tts, say):
    a, _ = speak(page)
    unit, before = tts.synthesize(TEXT).units[6], heard(a.locator("audio"))
    a.locator(".units button").nth(6).click()
    page.wait_for_function("() => document.querySelector('#source').played.length")
    recording = tts.voice.recordings()[tts.voice.names.index(unit.recording)]
    start, end = (round(time * tts.sample_rate) for time in (unit.source_start, unit.source_end))
    assert recording.audio[start:end].tobytes() in heard(page.locator("#source")).tobytes()

    a.get_by_role("button", name="Ban this unit").click()
    settle(page)
    after = heard(a.locator("audio"))
    assert not np.array_equal(after, before)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save bans").click()
    say(TEXT, "--ban", download.value.path(), "-o", "mended.wav")
    assert np.array_equal(soundfile.read("mended.wav", dtype="int16")[0], after)

    page.get_by_role("button", name="Allow").click()
    settle(page)
    assert np.array_equal(heard(a.locator("audio")), before)


def test_it_works_by_keyboard_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    settle(page)
    for _ in range(15):
        if not page.locator(".units :focus").count():
            page.keyboard.press("Tab")
    for key in ("ArrowRight", "ArrowRight", "Delete"):
        page.keyboard.press(key)
    settle(page)
    expect(page.locator("#bans li")).to_have_count(1)
    expect(page.locator(".units button").nth(2)).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_text_stays_text_and_errors_are_shown(page):
    speak(page, "<img src=x onerror=alert(1)> <b>bold</b>")
    assert (page.locator("img").count(), page.locator("b").count()) == (2, 0)
    page.get_by_label("Text", exact=True).fill("東京")
    page.get_by_role("button", name="Speak").click()
    expect(page.locator("#status")).to_contain_text("only 東京")


def test_it_asks_for_the_key(page, locked_address):
    page.goto(locked_address)
    page.get_by_label("API key").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Voice")).to_have_value("voice")
    assert speak(page)[0].locator(".joined").count()
