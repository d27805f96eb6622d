import json
import shutil

import numpy as np
import pytest

from voices.language.documents.html import from_html
from voices.language.ssml.in_documents import with_readings
from voices.language.user_lexicon import read_lexicon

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


def said(unisel, tmp_path, page, *options):
    (tmp_path / "a.html").write_text(page)
    code, output, _ = unisel("text", "--file", tmp_path / "a.html", *options)
    assert code == 0
    return " ".join(output.split())


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac>", "one half"),
        ("<mn>3</mn><mfrac><mn>5</mn><mn>17</mn></mfrac>", "three and five over seventeen"),
        ("<msup><mn>2</mn><mn>8</mn></msup>", "two to the eighth"),
        ("<mn>1</mn><msup><mn>0</mn><mn>3</mn></msup>", "ten cubed"),
        ("<mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn>", "two times three"),
        ("<mroot><mn>27</mn><mn>3</mn></mroot>", "the cube root of twenty seven"),
        ("<msub><mi>x</mi><mn>1</mn></msub><mo>-</mo><mn>4</mn>", "x sub one minus four"),
        (
            "<msqrt><mn>9</mn><mo>+</mo><mn>7</mn></msqrt><mo>=</mo><mn>4</mn>",
            "the square root of nine plus seven end of root equals four",
        ),
        ("<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>200</mn></mtd></mtr>", "one two hundred"),
    ],
)
def test_a_formula_says_its_own_numbers(unisel, tmp_path, formula, words):
    page = f"So <math alttext='\\tex'>{formula}</math> then <math alttext='a root'><mn>9</math>"
    assert said(unisel, tmp_path, page) == f"so {words} then a root"


def test_in_another_language_a_formula_has_no_english_and_its_numbers_stay_apart(caplog):
    page = from_html("<math><mfrac><mi>a</mi><mn>20</mn></mfrac><mo>=</mo><mn>2</mn></math>")
    lexicon = read_lexicon(None, "letters:es")
    tokens = list(with_readings(lexicon.language.scan(page, lexicon), page, lexicon))
    assert "," in [token.said for token in tokens]
    assert "over" not in [getattr(token.said, "text", "") for token in tokens]
    assert "left out a formula's /" in caplog.text


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")
@pytest.mark.parametrize(
    ("language", "page", "words"),
    [
        ("de", "<math><mfrac><mn>5</mn><mn>17</mn></mfrac></math>", "5 geteilt durch 17"),
        ("de", "<math><msup><mn>2</mn><mn>8</mn></msup></math>", "2 Zirkumflex 8"),
        ("de", "2<sup>n</sup>", "2 Zirkumflex Klammer auf n Klammer zu"),
        ("fr", "<math><mn>7</mn><mo>-</mo><mn>3</mn></math>", "7 moins 3"),
        ("es", "<math><mn>5</mn><mo>&lt;</mo><mn>7</mn></math>", "5 menor que 7"),
    ],
)
def test_a_formula_keeps_its_signs_in_other_languages(unisel, tmp_path, language, page, words):
    def sounds(text):
        phones = said(unisel, tmp_path, text, "--phones", "--language", language)
        return [phone.rstrip("012") for phone in phones.split() if phone != "|"]

    assert sounds(page) == sounds(words)


def test_a_word_with_phonemes_is_not_guessed(unisel, tmp_path):
    page = "<i ssml:ph=ˈtu>Zorblott</i> met Snarbly"
    listed = said(unisel, tmp_path, page, "--guessed")
    assert "Snarbly" in listed and "Zorblott" not in listed


def test_roman_headings_are_numbers_in_a_string_and_in_pieces(tts):
    text = "I\n\nI ran.\n\nIV\n\nGo.\n\nChapter XL\n\nGo.\n\nLIV.\n\nGo.\n"
    for given in (text, iter(text), iter([text])):
        words = " ".join(word.text for sentence in tts.read(given) for word in sentence.words)
        assert words == "one i ran four go chapter forty go fifty four go"
    assert [word.text for word in next(iter(tts.read("I\n"))).words] == ["i"]


@pytest.mark.parametrize(
    ("headings", "words"),
    [
        ("I|II|V|X|XL|LIV", "one two five ten forty fifty four"),
        ("I. Up|II. On|I, Robot", "one up two on i robot"),
        ("I Am Sam|II Kings", "i am sam two kings"),
        ("I Kings|II Kings|I Am Sam", "one kings two kings i am sam"),
        ("I Up|II On|III Off", "one up two on three off"),
        ("Stave I|Stave II", "stave one stave two"),
        ("B|C|D|H|I|J", "b c d h i j"),
        ("A|C|I|M", "a c i m"),
        ("Malcolm X|Henry VII|Henry VIII", "malcolm x henry the seventh henry the eighth"),
    ],
)
def test_roman_numerals_in_headings_are_numbers(unisel, tmp_path, headings, words):
    page = "".join(f"<h2>{heading}</h2>" for heading in headings.split("|"))
    assert said(unisel, tmp_path, page) == words


def test_marked_numerals_and_phonemes_are_obeyed(unisel, tmp_path):
    roman = "<i epub:type=z3998:roman>{}</i>".format
    page = f"King Charles {roman('II')} paid {roman('xl')} men"
    assert said(unisel, tmp_path, page) == "king charles the second paid forty men"
    page = (
        "<p ssml:alphabet=x-sampa><i ssml:ph='\"k{t'>Dog</i>’s <i ssml:ph=ˈtu ssml:alphabet=ipa>II"
    )
    assert said(unisel, tmp_path, page, "--phones") == "K AE1 T S | T UW1"
    (tmp_path / "mine.txt").write_text("II F IY1")
    assert (
        said(unisel, tmp_path, page, "--phones", "--lexicon", tmp_path / "mine.txt")[-5:] == "F IY1"
    )


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Buy these:\nApples\nBrown bread\nTea", [3, 2, 1]),
        ("milk\neggs\ntea", [1, 1, 1]),
        ("He wrote:\nWe shall come to\nthe mill.", [8]),
        ("He wrote:\nWe went to the\nMill", [7]),
        ("We went to see the sights of New\nYork\nCity.", [10]),
    ],
)
def test_a_list_with_no_bullets_has_a_pause_after_each_item(tts, text, lengths):
    for given in (text, iter(text)):
        assert [len(sentence.words) for sentence in tts.read(given)] == lengths
