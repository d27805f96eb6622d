import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from costs.common.errors import UniselError
from voices.language import find_language, words_of
from voices.language.espeak.front_end import ESpeak
from voices.language.espeak.program import Program
from voices.language.front_end import UserLexicon
from voices.language.ssml import scan_ssml
from voices.language.text.reading import sentences
from voices.language.user_lexicon import read_lexicon


def bare(words):
    return ["".join(phone.rstrip("012") for phone in word.phones) for word in words]


def test_without_it_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UniselError, match="apt install espeak-ng"):
        words_of("Hallo", language=ESpeak("de"))


def test_a_language_that_it_lacks_is_pointed_to_letters(espeak):
    with pytest.raises(UniselError, match="--language letters:zzz"):
        words_of("a", language="zzz")


@pytest.mark.parametrize(
    ("code", "text", "count"),
    [
        ("de", "Um 7:30 kostet es 21 Cent für ein Baby", 9),
        ("ru", "не было бы в доме 21 окна", 7),
        ("fr", "les amis ont un petit enfant", 6),
    ],
)
def test_each_written_word_gets_its_share_of_what_the_program_prints(espeak, code, text, count):
    printed = subprocess.check_output([espeak, "-q", "--ipa", "-v", code, text], encoding="utf-8")
    language = find_language(code)
    ((words, cues),) = sentences(language.scan(text, UserLexicon(language)), language)
    assert "".join(bare(words)) == re.sub(r"\(\w+\)|[ˈˌ\s-]", "", printed)
    assert [text[slice(*cue.span)] for cue in cues] == text.split() and len(words) == count
    for word, phones in zip(text.split(), bare(words), strict=True):
        assert phones[0] == bare(words_of(word, language=code))[0][0]


@pytest.mark.parametrize(
    ("text", "plain"),
    [("[[h@lo]]", "h@lo"), ("--version", "version"), ("\x0150S Tag", "50S Tag"), ("a\0b", "a b")],
)
def test_text_is_neither_an_option_nor_markup(espeak, text, plain):
    assert bare(words_of(text, language="de")) == bare(words_of(plain, language="de"))
    assert Program("de").transcribe("[[xyz]]") == Program("de").transcribe("xyz")


def test_one_process_answers_every_thread_and_a_dead_one_is_replaced(espeak, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1]
    )
    program, lines = Program("de"), [f"{n}, und. {n}" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(program.transcribe, lines)) == list(map(program.transcribe, lines))
    (process,) = started
    process.kill()
    process.wait()
    assert program.transcribe("ja") and len(started) == 2


def test_ssml(espeak):
    markup = """<speak><phoneme ph="ˈkœln">Cologne</phoneme>
        <say-as interpret-as="characters">a.</say-as>
        <say-as interpret-as="ordinal">3</say-as></speak>"""
    (sentence,) = sentences(scan_ssml(markup, read_lexicon(None, "de"), 150), "de")
    assert bare(sentence.words) == ["kœln", *bare(words_of("A Punkt dritte", language="de"))]
