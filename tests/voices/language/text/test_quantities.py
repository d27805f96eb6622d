"""Numbers outside English. With letters as phones, the phones spell out what is said."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voices.language import Word, find_language, words_of
from voices.language.front_end import UserLexicon
from voices.language.text.arriving import scan_pieces
from voices.language.text.clauses import clauses
from voices.language.text.numerals import numbers_in, parsed

ROWS = """
ru | -5, −5, –5 | минус пять минус пять минус пять
ru | 21 °C, 22°С, 25 ℃ | двадцать один градус Цельсия двадцать два градуса Цельсия двадцать пять \
градусов Цельсия
ru | -2,5 % | минус две целых пять десятых процента
ru | 1 000 000 | один миллион
ru | 3 км/ч | три километра в час
ru | 500 г муки и 5 с лишним | пятьсот грамм муки и пять с лишним
ru | в 2020 г. было | в две тысячи двадцать г было
nl | 19.5 en 19,05 | negentien komma vijf en negentien komma nul vijf
fr | 12\u202f500,5 € | douze mille cinq cents virgule cinq euros
fr | .5 kWh | zéro virgule cinq kilowattheure
es | 12 500 y 2020 100 | doce mil quinientos y dos mil veinte cien
es | 21 °F de 5 a 7 | veintiún grados Fahrenheit de cinco a siete
de | 1 km | ein Kilometer
de | 1.234 und 1,234 | eintausendzweihundertvierunddreißig und eins Komma zwei drei vier
de-ch | 1'200 | eintausendzweihundert
de | 5-7, 5–7, 5 -7, Covid-19 | fünf sieben fünf sieben fünf sieben Covid neunzehn
de | -5...-3 | minus fünf minus drei
de | -$2 und $5 Millionen | minus zwei US-Dollar und fünf Millionen US-Dollar
de | 3 €/kWh | drei Euro pro Kilowattstunde
de | 14:30 Uhr, 1.05 Uhr | vierzehn Uhr dreißig ein Uhr fünf
de | Q3 120 | Q drei einhundertzwanzig
de | 030 200 100 | null drei null zweihundert einhundert
de | 1.2.3 | eins zwei drei
de | TOP 10 | TOP zehn
de | 1 kWh, 1 Wh, 2 MWh | eine Kilowattstunde eine Wattstunde zwei Megawattstunden
ru | 2 мин, 1 ч, 5 Вт·ч | две минуты один час пять ватт-часов
es | 1 h y 1 min | una hora y un minuto
fr | 14h30, 1h05, 9h00 | quatorze heures trente une heure cinq neuf heures
it | alle 7.55 | alle sette cinquantacinque
es | a las 14.30 h | a las catorce horas treinta
de | 9.30-10.15 Uhr | neun dreißig zehn Uhr fünfzehn
de | um 1.25 Grad | um eins Komma zwei fünf Grad
de | um 12.50 € | um zwölf Komma fünf null Euro
ru | в 14.30 | в четырнадцать тридцать
ru | версия 3.10 | версия три десять
en-gb | at 5.30pm | at five thirty pm
ru | 2,5 с лишним | две целых пять десятых с лишним
fr | 1,5 l'an | un virgule cinq l'an
de | 3 W-Fragen | drei W-Fragen
de | Sensor 1 -5 °C | Sensor eins minus fünf Grad Celsius
de | 5 km -8 km | fünf Kilometer acht Kilometer
ru | 495 123-45-67 | четыреста девяносто пять сто двадцать три сорок пять шестьдесят семь
en-gb | £5m for 5m people | five million British pounds for five m people
es | $5 mil millones | cinco mil millones dólares estadounidenses
de | 5 Mio. € | fünf Millionen Euro
de | 9 €/Monat | neun Euro pro Monat
de | 10-15 km/h | zehn bis fünfzehn Kilometer pro Stunde
de | Am 3.10.2024 | Am dritten zehnten zweitausendvierundzwanzig
de | 24.12. | vierundzwanzigster zwölfter
de | Es sind 19.5. | Es sind neunzehn Komma fünf
de | 5,- € | fünf Euro
es | el 3.º piso, la 1.ª vez, el 3.º | el tercer piso la primera vez el tercero
es | 21:30 h. | veintiuna horas treinta
fr | Louis XIV, Le XXe siècle, la 1re | Louis quatorze Le vingtième siècle la première
tr | %50 | yüzde elli
hi | 2,00,000 | दो लाख
en-gb | 3 100 in the 80s | three one hundred in the eighty s
"""


def letters(text, code):
    phones = (p for word in words_of(text, language=f"letters:{code}") for p in word.phones)
    return re.sub(r"\d", "", "".join(phones))


@pytest.mark.parametrize("row", ROWS.strip().split("\n"))
def test_what_is_said(row):
    code, written, said = row.split(" | ")
    assert letters(written, code) == letters(said, code)


def test_a_number_is_one_word_with_a_true_span():
    text, german = "Bei -12 500,5 km und € 3 um 14:30 Uhr", find_language("letters:de")
    spans = [token.cue.span for token in german.scan(text, UserLexicon(german))]
    assert [text[slice(*span)] for span in spans] == [
        *("Bei", "-12 500,5", "km", "und", "€ 3", "um", "14:30 Uhr")
    ]


def test_a_pause_keeps_a_decimal_apart_from_the_end_of_its_range():
    words = words_of("2,5-5 cm", language="letters:de")
    assert [(word.text, word.punctuation) for word in words[:2]] == [("2,5", ","), ("5", "")]


def test_a_dash_for_the_cents_is_no_pause():
    assert [word.punctuation for word in words_of("5,- €", language="letters:de")] == ["", "."]


def test_a_cue_has_the_spoken_words_and_the_word_stays_as_written():
    german = find_language("letters:de")
    [(word, cue)] = german.scan("-3,5", UserLexicon(german))
    assert (word.text, cue.spoken) == ("-3,5", "minus drei komma fünf")


def test_a_sign_is_not_said_without_its_number(caplog):
    assert not words_of("-5", language="letters:yo")
    assert "left out: -5" in caplog.text


@given(
    st.integers(0, 10**9 - 1),
    st.sampled_from(["", "5", "05", "25", "1234"]),
    st.sampled_from(["de", "fr", "ru", "de_CH", "en_IN", "sv", "es"]),
)
def test_a_number_as_babel_writes_it_is_read_back(whole, places, locale):
    from babel import numbers

    mark, group = numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)
    written = numbers.format_decimal(whole, locale=locale) + (places and mark + places)
    (found,) = numbers_in(written, mark)
    assert parsed(found[0], mark, {group})[:2] == (str(whole), places)


SCRAPS = [*"0125 .,:-−/%€$°'\n٣", "000", " km", "°C", "Uhr", " am ", "<b>", "ﬁ", "Ja", "9" * 20]


@given(st.lists(st.sampled_from(SCRAPS), max_size=20), st.sampled_from(["de", "ru", "ar"]))
def test_any_numbers_give_spans_in_order_that_cover_every_digit(scraps, code):
    text, language = "".join(scraps), find_language(f"letters:{code}")
    tokens = list(language.scan(text, UserLexicon(language)))
    edges = [edge for token in tokens for edge in token.cue.span]
    assert edges == sorted(edges)
    said = "".join(text[slice(*cue.span)] for word, cue in tokens if isinstance(word, Word))
    assert re.findall(r"\d", said) == re.findall(r"\d", text)


def test_text_that_arrives_in_pieces_is_read_as_a_whole_one():
    text = "Es sind <b>-12 500,5</b> km. Das ist ﬁx! Dann 3 %."
    lexicon = UserLexicon(german := find_language("letters:de"))
    assert list(scan_pieces(text, lexicon)) == list(german.scan(text, lexicon))


@pytest.mark.parametrize(
    ("code", "text", "count"),
    [
        ("de", "Der Zähler steht auf 20. Die Tür ist zu.", 2),
        ("de", "Er steht auf 20. Licht ist aus.", 2),
        ("de", "Nimm die 20. Sie fährt bald.", 2),
        ("de", "Es sind 5 km. Dann kommt ein See.", 2),
        ("de", "Wir treffen Prof. Meier zum 100. Geburtstag.", 1),
        ("de", "Das gilt ab 3. Mai für den 1. und 2. Stock.", 1),
        ("de", "Er kam am 24.12. nach Hause.", 1),
        ("cs", "Je jich 20. Dveře jsou zavřené.", 2),
        ("cs", "Přijel 3. 4. 2020 ráno.", 1),
        ("ru", "Он жил в г. Москва на ул. Мира.", 1),
    ],
)
def test_ordinals_and_abbreviations_against_the_ends_of_sentences(code, text, count):
    assert len(list(clauses(text, language=code, dotted_ordinals=True))) == count
