"""The blind test, in Chromium."""

import csv
import json

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.stats import binomtest

from costs.audio.samples import to_pcm
from synth import Synthesizer

PLAIN, JOHN = "euclidean on voice", "euclidean on voice as john"
SENTENCES = ["One.", "Two.", "Three.", "Four.", "Five.", "Six."]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start(page, sentences, listener="Ann"):
    for setting, conversion in zip(page.get_by_role("group").all(), ("none", "john"), strict=True):
        setting.get_by_label("Join cost").select_option("euclidean")
        setting.get_by_label("Conversion").select_option(conversion)
    page.get_by_label("Sentences").fill("\n".join(sentences))
    page.get_by_label("Your name").fill(listener)
    button(page, "Start the test").click()


def hear_both(page, by_touch=False):
    for side, key in (("first", "1"), ("second", "2")):
        expect(button(page, f"Play {side}")).to_be_enabled()
        if by_touch:
            button(page, f"Play {side}").tap()
        else:
            page.keyboard.press(key)
        expect(page.locator(f"[data-play={side}].heard")).to_be_visible()


def download(page, path):
    with page.expect_download() as started:
        button(page, "Download the sheet").click()
    started.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def call(page, module, function, *arguments):
    script = f"async (given) => (await import('./page/{module}.js')).{function}(...given)"
    return page.evaluate(script, list(arguments))


def test_what_was_preferred_by_ear_is_what_is_reported(open_page, voice, heard, unisel, tmp_path):
    page, plain = open_page("#listen"), Synthesizer(voice.folder, "euclidean")
    start(page, SENTENCES)
    screens, sides = set(), []
    for number in range(1, 7):
        expect(page.locator("#trial h2")).to_have_text(f"Sentence {number} of 6")
        hear_both(page)
        sentence = page.locator("#sentence").inner_text()
        screen = page.locator("#trial").inner_text()
        screens.add(screen.replace(sentence, "").replace(f"Sentence {number}", ""))
        assert "john" not in page.locator("body").inner_text()
        first = heard(page.locator("audio[data-side=first]"))
        sides.append(np.array_equal(first, to_pcm(plain.synthesize(sentence).audio)))
        page.keyboard.press("ArrowLeft" if sides[-1] else "ArrowRight")
    assert (len(screens), sum(sides)) == (1, 3)

    expect(page.locator("#result td")).to_have_text([PLAIN, "6", JOHN, "0", "neither", "0"])
    expect(page.locator("#verdict")).to_contain_text(f"p = 0.031. You prefer {PLAIN}:")
    expect(page.locator("#result .warnings")).to_contain_text("john was trained from")
    rows = download(page, sheet := tmp_path / "ann.csv")
    assert sorted(row["sentence"] for row in rows) == sorted(SENTENCES)
    codes = {(row[side], row[f"{side} code"]) for row in rows for side in ("first", "second")}
    assert len(codes) == len({code for _, code in codes}) == 2
    (result,) = json.loads(unisel("costs", "compare", "--labels", sheet, "--json")[1])[
        "preferences"
    ]
    assert list(result.values()) == [PLAIN, JOHN, 6, 0, 0, 1, pytest.approx(2 / 2**6)]


def test_answers_outlast_a_reload_a_closed_tab_and_a_new_test(open_page, tmp_path):
    page = open_page("#listen", phone=True)
    start(page, SENTENCES)
    hear_both(page, by_touch=True)
    button(page, "Neither").tap()
    second = page.locator("#sentence").inner_text()
    page.reload()
    expect(page.locator("#sentence")).to_have_text(second)
    hear_both(page, by_touch=True)
    button(page, "First").tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    address, context = page.url, page.context
    page.close()
    (page := context.new_page()).goto(address)
    expect(page.locator("#trial h2")).to_have_text("Sentence 3 of 6")
    button(page, "Finish now").tap()
    expect(page.locator("#verdict")).to_contain_text("p = 1. Chance could well")
    button(page, "New test").tap()
    start(page, ["Again."])
    hear_both(page, by_touch=True)
    button(page, "Second").tap()
    rows = download(page, tmp_path / "all.csv")
    assert [row["preferred"] for row in rows] == ["neither", "first", "second"]

    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete the answers").tap()
    expect(page.locator("#sheet")).to_be_hidden()


def test_two_tabs_share_one_test(open_page):
    page = open_page("#listen")
    start(page, SENTENCES)
    hear_both(page)
    (other := page.context.new_page()).goto(page.url)
    hear_both(other)
    other.keyboard.press("ArrowLeft")
    expect(page.locator("#trial h2")).to_have_text("Sentence 2 of 6")
    expect(button(page, "First")).to_be_disabled()


def test_only_a_pair_that_was_heard_is_answered_and_only_once(open_page):
    page = open_page("#listen")
    start(page, SENTENCES)
    button(page, "Play first").click()
    expect(page.locator(".heard")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#trial h2")).to_have_text("Sentence 1 of 6")
    hear_both(page)
    button(page, "First").dblclick()
    expect(page.locator("#sheet .status")).to_have_text("This browser has saved 1 answer.")


def test_a_slow_or_failing_side_does_not_give_itself_away(open_page, hold):
    page = open_page("#listen")
    held = hold(page, "inspect/audio")
    start(page, ["One.", "Two."])
    quick, slow = held.take(2)
    with page.expect_request_finished():
        quick.continue_()
    expect(page.locator("#trial .status")).to_contain_text("Speaking")
    slow.abort()
    expect(page.locator("#trial .status")).to_contain_text("cannot be reached")
    expect(page.locator('[data-play][aria-disabled="true"]')).to_have_count(2)
    expect(page.locator("#trial audio[src]")).to_have_count(0)

    button(page, "Try again").click()
    for route in held.take(2):
        route.abort()
    button(page, "Skip this sentence").click()
    for route in held.take(2):
        route.continue_()
    hear_both(page)
    page.keyboard.press("ArrowDown")
    expect(page.locator("#result td")).to_have_text([PLAIN, "0", JOHN, "0", "neither", "1"])


def test_the_set_up_takes_any_two_settings_that_differ(open_page, hold):
    page = open_page("#listen")
    held = hold(page, "inspect/audio")
    for setting in page.get_by_role("group").all():
        setting.get_by_label("Join cost").select_option("kl")
    button(page, "Start the test").click()
    expect(page.locator("#setup .status")).to_contain_text("are the same")
    setting.get_by_label("Voice").select_option("lj")
    button(page, "Start the test").click()
    expect(page.locator("#trial h2")).to_have_text("Sentence 1 of 20")
    assert {route.request.post_data_json["voice"] for route in held.take(2)} == {"voice", "lj"}


def test_a_browser_that_saves_nothing_says_so(open_page, tmp_path):
    page = open_page("#listen")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    start(page, SENTENCES)
    hear_both(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#sheet .status.error")).to_contain_text("Download the sheet before")
    assert len(download(page, tmp_path / "kept.csv")) == 1


def test_users_text_stays_text(open_page, tmp_path):
    page = open_page("#listen")
    start(page, ['=SUM(1,2) <b>"café"</b>;@A1'], listener="+Zoé")
    hear_both(page)
    assert not page.locator("b").count()
    page.keyboard.press("ArrowLeft")
    (row,) = download(page, tmp_path / "sheet.csv")
    assert (row["listener"], row["sentence"]) == ("'+Zoé", "'=SUM(1,2) <b>\"café\"</b>;'@A1")


def test_sentences_and_sides_are_shuffled(open_page):
    page, sentences = open_page(), [str(number) for number in range(80)]
    one, other = (call(page, "trials", "planTest", "", [], sentences)["trials"] for _ in range(2))
    for field in ("sentence", "first"):  # alike by chance once in 10**23 runs
        assert [trial[field] for trial in one] != [trial[field] for trial in other]


def test_the_pages_sign_test_agrees_with_scipy(open_page):
    page = open_page()
    for wins, losses in [(1, 0), (5, 5), (15, 5), (3, 17), (560, 640)]:
        right = binomtest(wins, wins + losses).pvalue
        assert call(page, "sign_test", "signTest", wins, losses) == pytest.approx(right)
