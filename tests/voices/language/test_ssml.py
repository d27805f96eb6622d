import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.errors import UniselError
from voices.language import read, words_of
from voices.language.english.alphabets import from_ipa
from voices.language.reading import sentences
from voices.language.ssml import scan_ssml
from voices.language.styles import restyled


def parse(body):
    return list(sentences(scan_ssml(f"<speak>{body}</speak>", {}, 200)))


def said(body):
    return " ".join(word.text + word.punctuation for s in parse(body) for word in s.words)


def test_text_is_read_as_without_markup():
    text = "Dr. Lee paid $5 million, didn't she? I read it."
    marked = text.replace(" ", ' <mark name="m"/>').replace(
        "Lee", "<prosody rate='2'>Lee</prosody>"
    )
    assert [sentence.words for sentence in parse(marked)] == list(read(text))


def test_without_the_flag_angle_brackets_are_text():
    assert [word.text for word in words_of("<speak>Hi</speak>")] == ["speak", "hi", "speak"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<p><s>One</s><s>Two?</s></p><p>Three</p>four", "one. two? three. four."),
        ("One\n\n  two <!-- no --> <![CDATA[a < b]]>", "one two a less than b."),
        ("cup<break/>board", "cup, board."),
        ("cup<emphasis>board</emphasis>", "cup board."),
        ("one, <break strength='none'/> two", "one two."),
        ("<sub alias='World Wide Web'>WWW</sub> works", "world wide web works."),
        ("<say-as interpret-as='characters'>Ab-1!</say-as>", "a b dash one exclamation mark."),
        ("<say-as interpret-as='digits'>1999</say-as>", "one nine nine nine."),
        ("<say-as interpret-as='cardinal'>1999</say-as>", "one thousand nine hundred ninety nine."),
        ("<say-as interpret-as='cardinal'>-007.5</say-as>", "minus seven point five."),
        ("<say-as interpret-as='ordinal'>22</say-as>", "twenty second."),
        ("<say-as interpret-as='ordinal'>XIV</say-as>", "fourteenth."),
        ("<say-as interpret-as='telephone'>+1 (23) 4</say-as>", "plus one, two three, four."),
        (
            "<say-as interpret-as='date' format='dmy'>3.4.1990</say-as>",
            "april third nineteen ninety.",
        ),
        ("<say-as interpret-as='date' format='my'>3/1990</say-as>", "march nineteen ninety."),
        ("<say-as interpret-as='date'>1990-03-04</say-as>", "march fourth nineteen ninety."),
        ("<say-as interpret-as='time'>7:05 p.m.</say-as> Monday", "seven oh five p m monday."),
    ],
)
def test_readings(body, words, caplog):
    assert said(body) == words
    assert bool(caplog.text) == ("emphasis" in body)


@pytest.mark.parametrize("word", ["tomato", "church", "joyful", "birthday", "measure", "button"])
def test_ipa_and_arpabet_give_the_phones_of_cmudict(word):
    ipa = {
        "tomato": "təˈmeɪˌtoʊ",
        "church": "t͡ʃɝːtʃ",
        "joyful": "ˈdʒɔɪ.fəl",
        "birthday": "/ˈbɜrθˌdeɪ/",
    }
    ipa |= {"measure": "mɛʒɚ", "button": "ˈbʌʔn̩"}
    phones = words_of(word)[0].phones
    assert from_ipa(ipa[word]) == phones
    for attributes in (f"ph='{ipa[word]}'", f"alphabet='x-arpabet' ph='{' '.join(phones)}'"):
        assert parse(f"<phoneme {attributes}>read</phoneme>")[0].words[0].phones == phones


@pytest.mark.parametrize(
    ("outer", "inner", "style"),
    [
        ("rate='200%'", "rate='50%'", (0.5, 0, 1)),
        ("rate='50%' volume='-20dB'", "rate='+50%' volume='+40dB'", (0.75, 0, 10)),
        ("pitch='+2st' volume='silent'", "pitch='-5st' volume='+6dB'", (1, -3, 0)),
        ("pitch='400Hz'", "pitch='-50%'", (1, 0, 1)),
        ("pitch='high' rate='x-slow'", "pitch='default' rate='999%'", (4, 0, 1)),
        ("", "pitch='-100Hz'", (1, -12, 1)),
    ],
)
def test_prosody_nests_and_ends(outer, inner, style):
    cues = parse(f"<prosody {outer}><prosody {inner}>in</prosody></prosody> out")[0].cues
    assert [cue.style for cue in cues] == [pytest.approx(style), (1, 0, 1)]


def test_spans_are_places_in_the_markup():
    body = "\r\n é &amp; caf&#233;\r\n<sub alias='x y'>a&lt;b</sub> <s>😀 end</s>"
    written = [f"<speak>{body}"[slice(*cue.span)] for s in parse(body) for cue in s.cues]
    assert written == ["é", "&amp;", "caf&#233;", "a&lt;b", "a&lt;b", "end"]


def test_what_is_not_supported_is_spoken_with_one_warning_each(caplog):
    body = "<audio src='x'>a</audio> <audio>b</audio> <amazon:effect>c</amazon:effect>"
    assert said(body + "<prosody duration='1s'> d</prosody>") == "a b c d."
    assert len(caplog.records) == 3


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<speak>\nOne <s>two</speak>", "line 2, column 13: mismatched tag"),
        ("<speak>é & b</speak>", "line 1, column 11"),
        ("Hello.", "inside one <speak>"),
        ("<p>Hi</p>", "must be <speak>"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><speak>&b;</speak>", "DTD"),
        ("<speak>" + "<s>" * 64, "more than 64 deep"),
        ("<speak>a<break time='60.1s'/></speak>", "longer than 60 s"),
        ("<speak>a<break time='40s'/>.<break time='40000ms'/></speak>", "longer than 60 s"),
        ("<speak>\n  <break time='soon'/></speak>", "line 2, column 3: <break> has time='soon'"),
        ("<speak><break time='-1s'/></speak>", "time='-1s'"),
        ("<speak><prosody rate='nan'>a</prosody></speak>", "rate='nan'"),
        ("<speak><mark/></speak>", "needs the attribute name"),
        ("<speak><phoneme ph='ʘ'>a</phoneme></speak>", "column 8: <phoneme>: 'ʘ'"),
        ("<speak><phoneme ph='a' alphabet='x-sampa'/></speak>", "ipa or x-arpabet"),
        ("<speak><sub alias='a'><break/></sub></speak>", "only text"),
    ],
)
def test_bad_markup_is_refused_with_its_place(markup, cause):
    with pytest.raises(UniselError, match="line") as error:
        scan_ssml(markup, {}, 200)
    assert cause in str(error.value)


def test_the_limits_themselves_are_allowed():
    assert said("<s>" * 62 + "a<break time='60s'/>b<break time='60s'/>" + "</s>" * 62) == "a, b."


@given(
    st.sampled_from(["characters", "date", "telephone", "cardinal", "ordinal"]),
    st.text("0139IVx-/.,+ é٣²"),
)
def test_say_as_reads_any_text(kind, text):
    words = said(f"<say-as interpret-as='{kind}'>{text}</say-as>")
    assert words or not any(digit in text for digit in "0139")


@pytest.mark.parametrize(
    "zero", ["rate='0%'", "rate='0'", "rate='-0.00%'", "pitch='0%'", "pitch='0Hz'", "volume='+0%'"]
)
def test_zero_changes_nothing(zero, caplog):
    (sentence,) = parse(f"<prosody rate='2' pitch='+1st'><prosody {zero}>a</prosody></prosody>")
    assert sentence.cues[0].style == (2, 1, 1)
    assert not caplog.text


@pytest.mark.parametrize(
    ("value", "overall", "warning"),
    [
        ("rate='10%'", (1, 0), "a speed of 0.1 is held to 0.25"),
        ("rate='-200%'", (1, 0), "is held to 0.25"),
        ("pitch='800Hz'", (1, 0), "a pitch of +24 semitones is held to +12"),
        ("volume='+50dB'", (1, 0), "a volume of +50 dB is held to +40 dB"),
        ("volume='+999999999dB'", (1, 0), "is held to +40 dB"),
        ("rate='3'", (2, 0), "a speed of 6 is held to 4"),
        ("pitch='-9st'", (1, -4), "a pitch of -13 semitones is held to -12"),
        ("rate='2' pitch='400Hz' volume='+40dB'", (2, 0), None),
    ],
)
def test_a_value_that_is_held_to_a_limit_gets_one_warning(value, overall, warning, caplog):
    for sentence in restyled(parse(f"<prosody {value}>One. Two.</prosody>" * 2), *overall):
        assert sentence.cues[0].style == sentence.cues[0].style.within_limits()
    assert [warning in message for message in caplog.messages] == ([True] if warning else [])
