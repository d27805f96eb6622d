import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.common.errors import UniselError
from voices.language import read, words_of
from voices.language.english.alphabets import from_ipa
from voices.language.ssml import declared_encoding, scan_ssml
from voices.language.text.reading import restyled, sentences
from voices.language.user_lexicon import read_lexicon


def parse(body):
    return list(sentences(scan_ssml(f"<speak>{body}</speak>", read_lexicon(None), 200)))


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
        ("cup<mark name='m'/>board", "cup board."),
        ("un<emphasis>believ</emphasis>able", "unbelievable."),
        ("<metadata><a><p>No</p><break/></a></metadata>Yes<desc>no</desc>", "yes."),
        ("<say-as interpret-as='fraction'>3/20</say-as>", "three twentieths."),
        ("<say-as interpret-as='fraction'>5+1/2</say-as>", "five and a half."),
        ("<say-as interpret-as='date'>????0922</say-as>", "september twenty second."),
        (
            "<say-as interpret-as='date' format='dmy'>01021990</say-as>",
            "february first nineteen ninety.",
        ),
        ("<say-as interpret-as='time'>2'05\"</say-as>", "two minutes and five seconds."),
        ("<say-as interpret-as='time'>14:05:30</say-as>", "fourteen oh five and thirty seconds."),
        (
            "<say-as interpret-as='duration' format='h:m'>1:30</say-as>",
            "one hour and thirty minutes.",
        ),
        ("<say-as interpret-as='unit'>10 foot</say-as>", "ten feet."),
        ("<say-as interpret-as='number' format='ordinal'>3</say-as>", "third."),
        ("<say-as interpret-as='number_digit'>12</say-as>", "one two."),
        (
            "<say-as interpret-as='address'>Oak CT NE, Bend, OR</say-as>",
            "oak court northeast, bend, oregon.",
        ),
        ("$<say-as interpret-as='cardinal'>12</say-as>", "twelve dollars."),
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
    assert not caplog.text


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
        ("volume='50'", "volume='+20%'", (1, 0, 0.6)),
        ("volume='50'", "volume='-10'", (1, 0, 0.4)),
        ("", "rate='10%' pitch='100%'", (1.1, 12, 1)),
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
        ("<!DOCTYPE speak SYSTEM 'a.dtd'><speak>&b;</speak>", "undefined entity"),
        ("<speak>" + "<s>" * 64, "more than 64 deep"),
        ("<speak>a<break time='60.1s'/></speak>", "longer than 60 s"),
        ("<speak>a<break time='40s'/>.<break time='40000ms'/></speak>", "longer than 60 s"),
        ("<speak><mark/></speak>", "needs the attribute name"),
        ("<speak><sub alias='a'><break/></sub></speak>", "only text"),
    ],
)
def test_bad_markup_is_refused_with_its_place(markup, cause):
    with pytest.raises(UniselError, match="line") as error:
        scan_ssml(markup, read_lexicon(None), 200)
    assert cause in str(error.value)


def test_the_limits_themselves_are_allowed():
    assert said("<s>" * 62 + "a<break time='60s'/>b<break time='60s'/>" + "</s>" * 62) == "a, b."


@given(
    st.sampled_from(
        [
            "characters",
            "date",
            "telephone",
            "cardinal",
            "ordinal",
            "fraction",
            "time",
            "duration",
            "unit",
            "address",
        ]
    ),
    st.text("0139IVx-/.,+:? é٣²"),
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


@pytest.mark.parametrize(
    ("body", "words", "warning"),
    [
        ("a<break time='soon'/>b", "a, b.", "time='soon'"),
        ("a<break time='-1s'/>b", "a, b.", "time='-1s'"),
        ("<prosody rate='nan'>go</prosody>", "go.", "rate='nan'"),
        ("<emphasis level='huge'>go</emphasis>", "go.", "level='huge'"),
        ("<phoneme ph='ʘ'>12</phoneme>", "twelve.", "'ʘ'"),
        ("<phoneme ph='G O' alphabet='ups'>go</phoneme>", "go.", "'ups'"),
        ("<say-as interpret-as='riddle'>12</say-as>", "twelve.", "'riddle'"),
    ],
)
def test_an_unknown_value_warns_and_its_text_is_spoken(body, words, warning, caplog):
    assert said(body) == words
    assert [warning in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("word", "markup"),
    [
        ("pecan", """<phoneme alphabet="x-sampa" ph='p@"kA:n'>a</phoneme>"""),
        ("church", """<phoneme alphabet="x-sampa" ph='t_S3`tS'>a</phoneme>"""),
        ("hello", "<phoneme alphabet='sapi' ph='h ax - l ow 1'>a</phoneme>"),
        ("high", "<phoneme ph='hai'>a</phoneme>"),
        ("high", "<phoneme ph='ˈhaj'>a</phoneme>"),
        ("hello", "<phoneme ph='hǝ’loʊ'>a</phoneme>"),
        ("cow", "<phoneme ph='kʰa&#x325;w'>a</phoneme>"),
        ("butter", "<phoneme ph='ˈbʌɾəɹ'>a</phoneme>"),
        ("red", "I will <w role='amazon:VBD'>read</w>"),
        ("reed", "I have <w role='amazon:VB'>read</w>"),
    ],
)
def test_other_ways_to_write_a_pronunciation(word, markup):
    assert parse(markup)[0].words[-1].phones == words_of(word)[0].phones


def test_an_expletive_is_neither_said_nor_shown():
    (sentence,) = parse("Oh <say-as interpret-as='expletive'>darn</say-as>")
    assert [word.text for word in sentence.words] == ["oh", "beep"]
    assert "".join(cue.written for cue in sentence.cues) == "Oh ****"


def test_emphasis_is_slower_higher_and_louder():
    body = "<emphasis level='reduced'>a</emphasis> b <emphasis>c</emphasis>"
    body += " <emphasis level='strong'>d</emphasis>"
    speeds, pitches, gains = zip(*(cue.style for cue in parse(body)[0].cues), strict=True)
    for rising in (speeds[::-1], pitches, gains):
        assert list(rising) == sorted(set(rising))


def test_a_sentence_has_one_voice():
    read = parse("He said <voice name='b'>go <sub alias='home'>h</sub></voice>. Then")
    assert [[cue.voice for cue in s.cues] for s in read] == [["", ""], ["b", "b"], [""]]
    assert [s.words[-1].punctuation for s in read] == [",", ".", "."]


def test_paragraphs_are_further_apart_unless_a_break_says_how_far():
    read = parse("<p>Go. Now.</p><p>Yes.</p><break time='750'/><p>No.</p>")
    assert [s.cues[0].gap > 0 for s in read] == [False, False, True, False]
    assert read[2].cues[0].set_silence + read[3].cues[0].set_silence == 0.75


def test_the_standard_prologue_is_accepted():
    markup = """
    <?xml version="1.0" encoding="ISO-8859-1"?>
    <!DOCTYPE speak PUBLIC "-//W3C//DTD SYNTHESIS 1.0//EN" "synthesis.dtd"><speak>Café</speak>"""
    (token,) = scan_ssml(markup, read_lexicon(None), 200)
    assert markup[slice(*token.cue.span)] == "Café"
    assert declared_encoding(markup.encode("latin-1")) == "ISO-8859-1"
    assert declared_encoding(b"<speak/>") is None
