"""The view of two takes, in Chromium."""

import re
import shlex

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from costs.audio.samples import to_pcm
from synth import Synthesizer

TEXT = "A bad word is mended."
LONG_TEXT = "This sentence is far too wide for the screen, and so its chart must scroll sideways."
PROXY_ERROR = {"status": 502, "content_type": "text/html", "body": "<h1>Bad Gateway</h1>"}


@pytest.fixture
def page(open_page):
    return open_page()


def text_box(page):
    return page.get_by_label("Text", exact=True)


def press_speak(page, text=TEXT):
    text_box(page).fill(text)
    page.get_by_role("button", name="Speak").click()
    return page.locator(".take").all()


def settle(page):
    expect(page.locator('.take[aria-busy="false"] .speech:not(.stale):visible')).to_have_count(2)


def speak(page, text=TEXT):
    takes = press_speak(page, text)
    settle(page)
    return takes


def cost_of(take):
    return take.locator(".cost").input_value()


def select(take, index):
    take.get_by_role("listbox").press("Home")
    for _ in range(index):
        take.page.keyboard.press("ArrowRight")


def has_class(units, name):
    return units.evaluate_all("(all, name) => all.map(u => u.classList.contains(name))", name)


def test_two_takes_side_by_side_with_their_joins_and_differences(page, tts, heard):
    a, b = speak(page)
    ours, theirs = (Synthesizer(tts.voice.folder, cost_of(t)).synthesize(TEXT) for t in (a, b))
    assert cost_of(a) != cost_of(b)
    assert np.array_equal(heard(a.locator("audio")), to_pcm(tts.synthesize(TEXT).audio))
    assert has_class(a.locator(".unit"), "joined") == [unit.joined for unit in ours.units]
    assert len(set(a.locator(".joined").evaluate_all("b => b.map(x => x.style.borderColor)"))) > 1
    assert a.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
    assert a.bounding_box()["y"] == b.bounding_box()["y"]
    places = ([(u.recording, u.source_start) for u in speech.units] for speech in (ours, theirs))
    differing = [one != other for one, other in zip(*places, strict=True)]
    assert [has_class(take.locator(".unit"), "differs") for take in (a, b)] == [differing] * 2

    b.get_by_label("Conversion").select_option("john")
    settle(page)
    john = Synthesizer(tts.voice.folder, cost_of(b), "john").synthesize(TEXT)
    np.testing.assert_allclose(heard(b.locator("audio")), to_pcm(john.audio), atol=2)


def test_a_unit_plays_in_its_source_and_its_ban_works_for_say(
    page, tts, heard, unisel, tmp_path, monkeypatch
):
    a, _ = speak(page)
    units, before = tts.synthesize(TEXT).units, heard(a.locator("audio"))
    unit = max((u for u in units if u.phone == "AE1"), key=lambda u: u.end - u.start)
    a.locator(".unit").nth(units.index(unit)).click()
    page.wait_for_function("() => document.querySelector('#source').played.length")
    recording = tts.voice.recordings()[tts.voice.names.index(unit.recording)]
    start, end = (round(time * tts.sample_rate) for time in (unit.source_start, unit.source_end))
    assert recording.audio[start:end].tobytes() in heard(page.locator("#source")).tobytes()

    a.get_by_role("button", name="Ban this unit").click()
    settle(page)
    after = heard(a.locator("audio"))
    assert not np.array_equal(after, before)
    expect(page.locator("#bans li")).to_contain_text(f"AE1 in “bad”, from {unit.recording}")
    monkeypatch.chdir(tmp_path)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save bans").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    command = page.locator("#ban-command").inner_text().replace("Your text.", TEXT)
    assert unisel(*shlex.split(command)[1:])[0] == 0
    assert np.array_equal(soundfile.read("speech.wav", dtype="int16")[0], after)

    page.get_by_role("button", name="Allow").click()
    settle(page)
    assert np.array_equal(heard(a.locator("audio")), before)


def test_each_take_shows_its_own_waiting_and_error_in_view_of_a_phone(open_page, hold):
    page = open_page(phone=True)
    a, b = speak(page)
    held = hold(page, "inspect/speech")
    press_speak(page, "Other words.")
    for_a, for_b = held.take_pair(cost_of(b))
    for_a.continue_()
    expect(a.locator(".status")).to_be_empty()
    expect(b.locator(".status")).to_contain_text("Speaking")
    expect(page.get_by_text("B: Speaking")).to_be_in_viewport(ratio=0.99)
    for_b.fulfill(**PROXY_ERROR)
    expect(page.get_by_text("B: The answer (HTTP 502)")).to_be_in_viewport(ratio=0.99)
    expect(b.locator(".speech")).to_be_hidden()

    a.get_by_label("Conversion").select_option("john")
    held.take(1)[0].continue_()
    expect(a.locator(".status")).to_be_empty()
    expect(b.locator(".status")).to_contain_text("502")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_superseded_request_is_aborted(page, hold):
    held, aborted = hold(page, "inspect/speech"), []
    page.on("requestfailed", lambda request: aborted.append(request.post_data_json["text"]))
    press_speak(page, "Old.")
    held.take(2)
    takes = press_speak(page, "New.")
    for route in held.take(2):
        route.continue_()
    settle(page)
    assert aborted == ["Old."] * 2
    assert [take.locator(".words").inner_text() for take in takes] == ["new"] * 2


@pytest.mark.parametrize("change", ["text", "voice", "cost"])
def test_a_take_that_no_longer_matches_cannot_be_played_or_banned(page, hold, change):
    a, b = speak(page)
    select(a, 3)
    hold(page, "inspect/speech")
    if change == "text":
        text_box(page).fill("Other words.")
        expect(b.locator(".status")).to_contain_text("out of date")
    elif change == "voice":
        page.locator("#voice").select_option("lj")
    else:
        a.locator(".cost").select_option("itakura")
    expect(a.locator(".speech")).to_have_class("speech stale")
    assert a.locator("audio").evaluate("audio => [audio.src, audio.paused]") == ["", True]
    expect(page.locator(".differs")).to_have_count(0)
    select(a, 3)
    page.keyboard.press("Delete")
    a.get_by_role("button", name="Ban this unit").press("Enter")
    expect(page.locator("#bans li")).to_have_count(0)


def test_a_and_b_are_never_different_texts(page):
    a, b = speak(page)
    text_box(page).fill("Other words.")
    b.get_by_label("Conversion").select_option("john")
    expect(b.locator(".words")).to_contain_text("other")
    expect(a.locator(".speech")).to_have_class("speech stale")
    text_box(page).fill(TEXT)
    expect(a.locator(".speech")).to_have_class("speech")
    expect(b.locator(".speech")).to_have_class("speech stale")


def test_a_reload_keeps_the_voice_and_text_with_their_bans(page, hold):
    a, _ = speak(page)
    select(a, 3)
    page.keyboard.press("Delete")
    settle(page)
    ban, held = page.locator("#bans li").inner_text(), hold(page, "inspect/speech")
    page.locator("#voice").select_option("lj")
    assert [route.request.post_data_json["bans"] for route in held.take(2)] == [[], []]
    page.reload()
    expect(page.locator("#voice")).to_have_value("lj")
    expect(text_box(page)).to_have_value(TEXT)
    expect(page.locator("#ban-command")).to_contain_text("--voice lj ")
    expect(page.locator("#bans li")).to_have_count(0)
    page.locator("#voice").select_option("voice")
    assert page.locator("#bans li").inner_text() == ban
    assert [len(route.request.post_data_json["bans"]) for route in held.take(2)] == [1, 1]


@pytest.mark.parametrize("answered_between", [True, False])
def test_a_double_click_bans_one_unit(page, hold, answered_between):
    a, _ = speak(page)
    select(a, 3)
    if not answered_between:
        hold(page, "inspect/speech")
    a.get_by_role("button", name="Ban this unit").click()
    if answered_between:
        settle(page)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator("#bans li")).to_have_count(1)


def test_a_late_answer_never_takes_the_focus(page, hold):
    a, _ = speak(page)
    held = hold(page, "inspect/speech")
    select(a, 3)
    page.keyboard.press("Delete")
    text_box(page).press("End")
    for route in held.take(2):
        route.continue_()
    settle(page)
    page.keyboard.press("Backspace")
    expect(text_box(page)).to_have_value(TEXT[:-1])
    expect(page.locator("#bans li")).to_have_count(1)


def test_it_works_by_keyboard(page):
    speak_button, units = page.get_by_role("button", name="Speak"), page.locator(".units").first

    def tab_to(target):
        for _ in range(20):
            if not target.evaluate("target => target === document.activeElement"):
                page.keyboard.press("Tab")

    tab_to(speak_button)
    page.keyboard.press("Enter")
    settle(page)
    tab_to(units)
    for key in ("Home", "ArrowRight", "ArrowRight", "Delete"):
        page.keyboard.press(key)
    settle(page)
    page.keyboard.press("Delete")  # as when the key is held
    expect(page.locator("#bans li")).to_have_count(1)
    page.keyboard.press("Enter")  # plays the unit that took the banned one's place
    expect(units.locator(".unit").nth(2)).to_have_attribute("aria-selected", "true")
    page.wait_for_function("() => document.querySelector('#source').played.length")


def test_previous_and_next_step_through_the_units_by_touch(open_page, hold, tts):
    page = open_page(phone=True)
    a, _ = speak(page)
    held, units = hold(page, "inspect/source"), tts.synthesize(TEXT).units
    for name, index in [("Next", 0), ("Next", 1), ("Next", 2), ("Previous", 1)]:
        a.get_by_role("button", name=f"{name} unit").tap()
        expect(a.locator(".unit").nth(index)).to_have_attribute("aria-selected", "true")
        (route,) = held.take(1)
        assert route.request.post_data_json["time"] == units[index].source_start
    route.abort()
    expect(a.locator(".status")).to_contain_text("cannot be reached")


def test_the_takes_scroll_together_and_follow_the_playhead(page):
    a, b = speak(page, LONG_TEXT)
    a.locator("audio").evaluate("audio => audio.pause()")
    for leader, follower, key, end in [(a, b, "End", -1), (b, a, "Home", 0)]:
        leader.get_by_role("listbox").press(key)
        expect(follower.locator(".unit").nth(end)).to_be_in_viewport()
    for take in (a, b):
        expect(take.get_by_text("sideways", exact=True)).not_to_be_in_viewport()
    b.locator("audio").evaluate("audio => { audio.playbackRate = 2; return audio.play(); }")
    for take in (a, b):
        expect(take.get_by_text("sideways", exact=True)).to_be_in_viewport()


def test_the_engines_warnings_are_shown(page):
    a, b = speak(page, "Hello 東京.")
    b.get_by_label("Conversion").select_option("john")
    settle(page)
    expect(a.locator(".warnings li")).to_have_text([re.compile("left out: 東京")])
    expect(b.locator(".warnings li")).to_contain_text(["john was trained from", "left out: 東京"])
    speak(page)
    expect(a.locator(".warnings li")).to_have_count(0)
    expect(b.locator(".warnings li")).to_contain_text(["john was trained from"])


def test_a_long_paste_is_kept_whole_and_refused(page):
    text_box(page).clear()
    page.keyboard.insert_text("word " * 300)
    page.get_by_role("button", name="Speak").click()
    expect(text_box(page)).to_have_value("word " * 300)
    expect(page.locator("#speak .status")).to_contain_text("has 1500 characters")
    expect(page.locator('.take[aria-busy="false"]')).to_have_count(2)


def test_text_stays_text(page):
    speak(page, "<img src=x onerror=alert(1)> <b>bold</b>")
    assert (page.locator("img").count(), page.locator("b").count()) == (2, 0)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda route: route.continue_(), "only 東京"),
        (lambda route: route.abort("connectionrefused"), "unisel serve is running"),
        (lambda route: route.fulfill(**PROXY_ERROR), "(HTTP 502) is not from unisel"),
        (lambda route: route.fulfill(body="<h1>Sign in</h1>"), "(HTTP 200) is not from unisel"),
        (lambda route: route.fulfill(status=504, json={"error": "x"}), "(HTTP 504) is not from"),
    ],
    ids=["refused", "stopped", "proxy", "portal", "gateway"],
)
def test_each_failure_gets_a_plain_message(page, answer, message):
    page.route("**/inspect/speech", answer)
    for take in press_speak(page, "東京"):
        expect(take.locator(".status.error")).to_contain_text(message)


def test_it_asks_for_the_key_until_that_is_right(page, locked_address):
    page.goto(locked_address)
    status, key = page.locator("#connection .status"), page.get_by_label("API key", exact=True)
    expect(status).to_contain_text("needs its API key")
    for typed, message in [("wrong", "is wrong. Enter"), ("“secret”", "outside ASCII")]:
        key.fill(typed)
        key.press("Enter")
        expect(status).to_contain_text(message)
    key.fill("secret ")
    key.press("Enter")
    assert speak(page)[0].locator(".unit").count()


def test_a_conversion_takes_the_default_voice_to_its_own(open_url, address):
    def with_another_source(route):
        route.fulfill(json=route.fetch().json() | {"conversion_voices": {"john": "lj"}})

    page = open_url(address)
    page.route("**/inspect/settings", with_another_source)
    page.route("**/inspect/speech", lambda route: route.abort())
    page.reload()
    page.locator(".take").last.get_by_label("Conversion").select_option("john")
    expect(page.locator("#voice")).to_have_value("lj")
    page.locator("#voice").select_option("voice")
    page.locator(".take .cost").last.select_option("itakura")
    expect(page.locator("#voice")).to_have_value("voice")

    page.get_by_role("link", name="Blind test").click()
    setting = page.locator("#settings fieldset").last
    setting.get_by_label("Conversion").select_option("john")
    expect(setting.get_by_label("Voice")).to_have_value("lj")
