"""Signs, tones and stress in eSpeak NG's languages, and the languages that it cannot read."""

import random
import re
import subprocess

import pytest

from costs.common.errors import UniselError
from voices.distilling import kokoro, piper
from voices.distilling.teachers import list_teachers
from voices.language import Word, codes, find_language, words_of
from voices.language.espeak import limits
from voices.language.espeak.mandarin import CONTOURS
from voices.language.inventory import MOST_PHONES, Inventory
from voices.language.utterance import is_nucleus, phones_of, without_stress

pytestmark = pytest.mark.usefixtures("espeak")

ALIKE = [("19.5", "19,5"), ("-5", "−5"), ("12\u202f500", "12500"), ("1 000 000", "1000000")]
UNLIKE = [
    *[("-5", "5"), ("5-7", "5 −7"), ("5%", "5"), ("5 €", "5"), ("5 °C", "5")],
    *[("19.5", "195"), ("19.5", "19 5"), ("2.05", "2.5")],
    *[("5 °C", "5 °F"), ("47", "7"), ("1000000", "1000"), ("2000000000", "2000000")],
]


def sounds(text, code):
    return [without_stress(phone) for phone in phones_of(words_of(text, language=code))]


def faults_in(code):
    faults = [pair for pair in ALIKE if sounds(pair[0], code) != sounds(pair[1], code)]
    says_digits = sounds("2020", code) == sounds("2 0 2 0", code)
    unlike = UNLIKE if says_digits else [*UNLIKE, ("2020 500", "2020500")]
    return faults + [pair for pair in unlike if sounds(pair[0], code) == sounds(pair[1], code)]


def test_each_sign_is_heard_in_a_sample_of_languages(espeak):
    rows = subprocess.check_output([espeak, "--voices"], encoding="utf-8").splitlines()[1:]
    known = sorted({row.split()[1].lower() for row in rows})
    sample = random.Random(0).sample([code for code in known if not limits.refusal(code)], 12)
    # A language with no words for numbers leaves them out, with a warning.
    faults = {code: faults_in(code) for code in [*sample, "ru", "nl", "zh"] if sounds("5", code)}
    assert len(faults) > 10 and not any(faults.values()), faults


@pytest.mark.parametrize(
    ("code", "written", "said"),
    [
        ("ru", "-5 °C", "минус 5 градусов Цельсия"),
        ("ru", "1 000 000", "один миллион"),
        ("nl", "19.5", "19 komma 5"),
        ("de", "zum 100. Geburtstag", "zum einhundertsten Geburtstag"),
        ("de", "14:30 Uhr", "14 Uhr 30"),
        ("pt", "5-7", "5 7"),
        ("de", "5-7", "5 Strich 7"),
        ("ja", "-3.5°C", "せっし マイナス さん てん ご ど"),
        ("zh", "气温-5.5°C,湿度45%", "气温负五点五摄氏度，湿度百分之四十五"),
        ("zh", "2024年有2个1001", "二零二四年有两个一千零一"),
        ("zh", "5到-10度，5度-10度", "五到负十度，五度十度"),
        ("zh", "$5万", "五万美元"),
        ("zh", "nǐhǎo", "你好"),
        ("cmn-latn-pinyin", "ni3 hao3 ma lv4", "你好吗绿"),
    ],
)
def test_what_is_said(code, written, said):
    assert sounds(written, code) == sounds(said, code)


@pytest.mark.parametrize(
    ("code", "word", "stressed"),
    [
        ("ru", "за\u0301мок", "ɑ1"),
        ("ru", "замо\u0301к", "o1"),
        ("ru", "го\u0301рода", "o1"),
        ("ru", "мука\u0301", "ɑ1"),
        ("de", "umfa\u0301hren", "ɑː1"),
    ],
)
def test_an_acute_gives_a_full_vowel_the_stress(code, word, stressed):
    vowels = list(filter(is_nucleus, words_of(word, language=code)[0].phones))
    place = len(re.findall("[аоуaeu]", word.partition("\u0301")[0])) - 1
    assert [(i, v) for i, v in enumerate(vowels) if v.endswith("1")] == [(place, stressed)]


@pytest.mark.parametrize(("code", "word"), [("de", "777777777"), ("de", "щщщ"), ("ko", "값" * 30)])
def test_nothing_is_lost_from_a_long_clause(code, word):
    assert len(sounds(f"{word} " * 40, code)) == 40 * len(sounds(word, code))


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("妈，麻，马，骂，吗", "12345"),
        ("你好", "23"),
        ("银行", "22"),
        ("不是，不来", "2442"),
        ("一个，一天，第一天，十一", "244141121"),
        ("他跑得很快", "13534"),
        ("妈妈的桌子", "15515"),
    ],
)
@pytest.mark.parametrize("code", ["cmn", "zh-CN"])
def test_mandarin_tones(code, text, tones):
    found = re.findall("[⁰¹²³⁵]+", " ".join(sounds(text, code)))
    assert found == [CONTOURS[int(tone)] for tone in tones]


def test_each_mandarin_syllable_has_one_tone_and_a_voice_has_room_for_them():
    from pypinyin import Style, lazy_pinyin

    characters = [bytes([0xB0 + i // 94, 0xA1 + i % 94]).decode("gb2312") for i in range(3755)]
    by_reading = {
        lazy_pinyin(c, Style.TONE3, neutral_tone_with_five=True)[0]: c for c in characters
    }
    said = {reading: sounds(character, "zh") for reading, character in by_reading.items()}
    for reading, phones in said.items():
        assert re.findall("[⁰¹²³⁵]+", " ".join(phones)) == [CONTOURS[int(reading[-1])]], reading
    assert len({phone for phones in said.values() for phone in phones}) < MOST_PHONES


def test_a_mandarin_voice_from_before_the_four_tones_speaks_with_its_nearest():
    language = find_language("espeak:cmn-latn-pinyin")
    old = ["m", "ɑ⁵", "ɑɜ", "ɑ²", "ɑ¹", "ai⁵", "aiɜ", "aɜ"]
    inventory = Inventory.of(language, map(language.phone, old), {})
    vowels = filter(is_nucleus, phones_of(words_of("妈，麻，马，骂，吗，埋", language=language)))
    found = [inventory.phones[inventory.phone_id(vowel)].name for vowel in vowels]
    assert found == ["ɑ⁵", "ɑɜ", "ɑ²", "ɑ⁵", "ɑ¹", "aiɜ"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("yue", "詩 史 試 時 市 事"),
        ("zh-HK", "詩 史 試 時 市 事"),
        ("vi", "ma mà má mả mã mạ"),
        ("hak", "ma1 ma2 ma3 ma4 ma5 ma6"),
        ("pa", "ਘੋੜਾ ਕੋੜਾ"),
    ],
)
def test_other_languages_keep_their_tones(code, words):
    assert len({tuple(sounds(word, code)) for word in words.split()}) == len(words.split())


@pytest.mark.parametrize("code", ["th", "he-IL"])
def test_a_language_that_cannot_be_read_is_refused(unisel, code, tmp_path):
    for command in (
        ["text", "abc"],
        ["voice", "script"],
        ["voice", "record", tmp_path / "takes"],
        ["voice", "build", tmp_path, "-o", tmp_path / "voice"],
        ["voice", "distill", "--list"],
    ):
        status, printed, errors = unisel(*command, "--language", code)
        assert status and not printed and "vowels" in errors and "letters:" in errors, command


def test_a_stored_voice_can_still_read_such_a_language(caplog):
    assert isinstance(words_of("שלום", language="he")[0], Word)
    assert "cannot read Hebrew" in caplog.text


def test_chinese_characters_are_never_called_chinese_letter(caplog):
    with pytest.raises(UniselError, match=r"東京.*kana"):
        words_of("東京です", language="ja")
    assert words_of("東京", {"東京": "toːkjoː"}, "ja")
    assert sounds("in 東京", "de") == sounds("in", "de") and "left out: 東京" in caplog.text


def test_teachers_are_listed_by_any_code_and_only_if_they_can_be_used(monkeypatch):
    listed = [(code, code, 1) for code in ("zh_CN", "no_NO", "th_TH", "ja_JP", "pt_PT", "pt_BR")]
    monkeypatch.setattr(piper, "listed", lambda: listed)
    monkeypatch.setattr(kokoro, "listed", list)
    found = {code: [t.language for t in list_teachers(code)] for code in ("", "cmn", "nb", "pt-br")}
    assert found.pop("") == ["no-no", "pt-br", "pt-pt", "zh-cn"]
    assert found == {"cmn": ["zh-cn"], "nb": ["no-no"], "pt-br": ["pt-br"]}


def test_codes_for_whisper():
    assert [codes.for_whisper(code) for code in ("cmn", "nb", "hyw", "fr-be")] == [
        *("zh", "no", "hy", "fr")
    ]
