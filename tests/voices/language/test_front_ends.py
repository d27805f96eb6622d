"""What every language has, tried on letters as phones, which need no other program."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.common.errors import UniselError
from voices.language import Word, find_language, read, words_of
from voices.language.documents.stray_markup import without_markup
from voices.language.front_end import UserLexicon
from voices.language.text.identification import other_language
from voices.language.text.reading import sentences
from voices.language.user_lexicon import read_lexicon

LETTERS = find_language("letters:xx")


def phrased(text):
    said = read(text, language=LETTERS)
    return [" ".join(word.text + word.punctuation for word in words) for words in said]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ja, gut! Wo? Da.", ["ja, gut!", "wo?", "da."]),
        ("Dr. Öz kam z.B. mit A. Lee. Gut", ["dr. öz kam z.b. mit a. lee.", "gut."]),
        ("« Oui ? » dit-il (bas) — non…", ["oui?", "dit-il, bas, non."]),
        ("Titel\r\n\r\nein langer\r\nSatz", ["titel.", "ein langer satz."]),
        ("Это я. Он - там", ["это я.", "он, там."]),
        ("Sí, ¿qué tal?", ["sí, qué tal?"]),
        ("नमस्ते। ठीक है", ["नमस्ते.", "ठीक है."]),
        ("**so** 😀 _gut_", ["so gut."]),
        ("La Sra. Gil y el Prof. Paz. Bien", ["la sra. gil y el prof. paz.", "bien."]),
        ("Lies [das](https://a.org/b) &amp; <b>dies</b> ~~nie~~", ["lies das dies nie."]),
        ("# Titel\nText\n- eins\n- zwei\n> drei", ["titel.", "text.", "eins.", "zwei drei."]),
        ("ﬁx 𝐟𝐞𝐭𝐭 ʙɪɢ 🅾️🅿️🅴🅽 Ｗｏ bɪla", ["fix fett big open wo bɪla."]),
        ("你好,朋友!下雨.明天呢?", ["你好, 朋友!", "下雨.", "明天呢?"]),
        ("کل ہوگی۔کیا تم؟", ["کل ہوگی.", "کیا تم?"]),
        ("Τι κάνεις; Καλά· ναι", ["τι κάνεις?", "καλά, ναι."]),
        ("Ja; gut", ["ja, gut."]),
    ],
)
def test_sentences_and_phrases(text, expected):
    assert phrased(text) == expected


@given(st.text(st.sampled_from("aßЖ中 \n\r.,?!(«-+3\u0301\x01\ufffc😀") | st.characters()))
def test_any_text_gives_spans_in_order_and_loses_no_writing(text):
    tokens = list(LETTERS.scan(text, UserLexicon(LETTERS)))
    edges = [edge for token in tokens for edge in token.cue.span]
    assert edges == sorted(edges)
    assert without_markup(text)[0].startswith("".join(token.cue.written for token in tokens))
    for word in (token.said for token in tokens if isinstance(token.said, Word)):
        assert sum(LETTERS.syllables(word.phones), ()) == word.phones


def test_endless_words_and_clauses_are_cut():
    text = "ab" * 5000 + " ab" * 5000
    said = list(sentences(LETTERS.scan(text, UserLexicon(LETTERS)), LETTERS))
    assert sum(len(word.phones) for words, _ in said for word in words) == 20_000


@pytest.mark.parametrize("word", ["вол+ос", "воло\u0301с"])
def test_a_marked_vowel_is_stressed(word):
    assert words_of(word, language=LETTERS)[0].phones == ("в", "о0", "л", "о1", "с")


def test_an_acute_that_marks_a_tone_is_a_part_of_its_letter():
    assert words_of("bẹ\u0301", language="letters:yo")[0].phones == ("b", "ẹ\u03011")


@pytest.mark.parametrize("code", ["en", "letters:xx"])
def test_spans_lead_back_through_markup_and_styled_letters(code):
    text, language = "<b>ﬁne</b> staﬀ 𝐛𝐢𝐠 [ᴅᴏɢ](http://a.b) 🅾🅿🅴🅽", find_language(code)
    ((words, cues),) = sentences(language.scan(text, UserLexicon(language)), language)
    assert [word.text for word in words] == ["fine", "staff", "big", "dog", "open"]
    assert [text[slice(*cue.span)] for cue in cues] == ["ﬁne", "staﬀ", "𝐛𝐢𝐠", "ᴅᴏɢ", "🅾🅿🅴🅽"]


@pytest.mark.parametrize(
    ("code", "text"), [("en", "It is -5 °C."), ("letters:de", "Nur Wörter. Sonst nichts.")]
)
def test_locale_data_is_imported_only_for_numbers_outside_english(code, text):
    program = (
        f"import sys, voices.language as v; v.words_of({text!a}, language={code!r});"
        "print(*{'babel', 'unicode_rbnf', 'pypinyin'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", program]).strip()


@pytest.mark.parametrize(
    "lines",
    ["Köln kœln\nSan José\tsaŋ xoˈse", 'word;ipa\r\nKöln;/kœln/\r\n\r\n"San José";saŋ xoˈse'],
)
def test_a_lexicon_in_ipa(tmp_path, lines):
    (path := tmp_path / "lexicon.csv").write_text(lines, "utf-8-sig")
    lexicon = read_lexicon(path, "de")
    assert lexicon.find("KÖLN") == ("k", "œ1", "l", "n") and not lexicon.find("Koln")
    assert lexicon.find("San José") == ("s", "a0", "ŋ", "x", "o0", "s", "e1")
    assert not read_lexicon(lexicon, "en")


def test_an_english_lexicon_may_be_ipa_too():
    assert words_of("Nguyen", {"Nguyen": "ˈwɪn"})[0].phones == ("W", "IH1", "N")


def test_letters_are_respelled_by_a_lexicon(caplog):
    assert [word.phones for word in words_of("3 4", {"3": "mẹta"}, LETTERS)] == [
        ("m", "ẹ1", "t", "a0")
    ]
    assert "left out: 4" in caplog.text


def test_a_plug_in_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "toki.py").write_text(
        "from voices.language.phonemizer import Phonemizer\n"
        "class Toki(Phonemizer):\n"
        "    def pronounce(self, words): return [self.phones_from(w.lower()) for w in words]\n"
    )
    (info := tmp_path / "toki-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toki\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[unisel.languages]\ntok = toki:Toki\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert words_of("Pona", language="tok")[0].phones == ("p", "o1", "n", "a0")
    assert find_language(find_language("tok").request).code == "tok"
    assert pickle.loads(pickle.dumps(find_language("tok"))) is find_language("tok")
    del sys.modules["toki"]


def test_a_language_reaches_a_worker_that_has_not_heard_of_it():
    requests = ["en", "espeak:de", "letters:xx"]
    program = "import pickle, sys; print(*(x.request for x in pickle.load(sys.stdin.buffer)))"
    pickled = pickle.dumps([find_language(request) for request in requests])
    printed = subprocess.check_output([sys.executable, "-c", program], input=pickled)
    assert printed.decode().split() == requests


@pytest.mark.parametrize("code", ["", "-v", "../de", "de --stdout", "x.py:Class", "none:de"])
def test_a_language_is_only_ever_a_code(code):
    with pytest.raises(UniselError):
        find_language(code)


@pytest.mark.parametrize(
    ("text", "code", "other"),
    [
        ("Ich möchte zwei Brötchen.", "en", "de"),
        ("I would like two rolls and a cup of coffee.", "de", "en"),
        ("Сегодня очень хорошая погода.", "de", "ru"),
        ("Nguyen runs kubectl on nginx.", "en", None),
        ("Das Meeting mit dem Team ist online.", "de", None),
        ("Jeg vil gjerne ha to rundstykker.", "nb", None),
        ("Ich möchte zwei Brötchen.", "letters:xx", None),
    ],
)
def test_telling_another_language(text, code, other):
    assert other_language(text, find_language(code)) == other


@pytest.mark.parametrize(
    ("word", "classes"), [("мыйя", "nasal vowel approximant vowel"), ("ŋọ̀ɿ", "nasal vowel vowel")]
)
def test_a_letters_class_is_guessed(word, classes):
    (said,) = words_of(word, language=LETTERS)
    found = [LETTERS.phone(phone.rstrip("012")).broad_class for phone in said.phones]
    assert found == classes.split()
