import json

import numpy as np
import pytest

PLAIN = "Morning\n\nWe woke. We ate.\n\nWe left.\n\n* * *\n\nIt rained.\n\nNight\n\nWe slept.\n"
MARKDOWN = PLAIN.replace("Morning", "# Morning").replace("Night", "## *Night*")
HTML = (
    "<title>A day</title><h1>Morning</h1><p>We woke. We <b title='ate'>ate</b>.<p>We left.<hr>"
    "<p>It rained.<h2>Night</h2><p>We slept."
)
GAPS = [1.1, 0.4, 0.8, 2.0, 1.5, 1.1]


def gaps(words):
    between = np.array([word["start"] for word in words[1:]]) - [w["end"] for w in words[:-1]]
    return list(between[between > 0.01])


@pytest.mark.parametrize(
    ("name", "source"), [("a.txt", PLAIN), ("a.md", MARKDOWN), ("a.html", HTML)]
)
def test_a_file_has_its_pauses_and_its_words_have_their_places(say, unisel, tmp_path, name, source):
    (tmp_path / name).write_text(source, newline="\r\n")
    assert say("--file", name, "-o", "a.wav", "--timings", "a.json")[0] == 0
    words = json.loads((tmp_path / "a.json").read_text())["words"]
    assert gaps(words) == pytest.approx(GAPS, abs=0.01)
    spoken = "morning we woke we ate we left it rained night we slept".split()
    assert [source[slice(*word["span"])].lower() for word in words] == spoken
    assert unisel("text", "--file", name)[1].split() == spoken


def test_arriving_text_has_the_same_pauses_and_they_follow_the_speed(tts):
    whole = tts.synthesize(PLAIN, speed=0.5)
    assert gaps([word._asdict() for word in whole.words]) == pytest.approx(
        2 * np.array(GAPS), abs=0.01
    )
    arriving = [speech.audio for speech in tts.stream(iter(PLAIN), speed=0.5)]
    assert np.array_equal(np.concatenate(arriving), whole.audio)


def test_an_epub_is_sent_to_the_book_command(say):
    code, _, errors = say("--file", "novel.EPUB", "-o", "a.wav")
    assert code == 1
    assert "unisel book novel.EPUB" in errors


def test_a_heading_that_is_spoken_before_it_ends_still_gets_its_pause(tts):
    pieces = ["Act one.", "", " The door\n\nIt shut."]  # "" is a lull
    for text in (pieces, "".join(pieces)):
        assert [sentence.cues[0].gap for sentence in tts.read(text)] == [0, 0, 0.7]
