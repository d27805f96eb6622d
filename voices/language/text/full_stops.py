"""Telling the full stop of an abbreviation or an ordinal from one that ends a sentence."""

import re

from anyascii import anyascii

# These go before a name or a noun, and nothing in their form shows that they are cut short.
_TITLES = frozenset(
    "Prof Profa Profª Sra Sras Sres Srta Dra Dras Dres Dña Dna Lic Ing Arq Gral Avda Av Sta Sto"
    " Excmo Ilmo Exmo Exma Eng Sig Sigg Dott Avv Arch Geom Mme Mlle Ste Mevr Dipl Mag Univ Doc Doç"
    " Yrd Rev Hon Capt Gen Col Mio prof doc ing inż ir mevr sig dott avv ul al ks św sv bzw vgl"
    " ggf evtl inkl exkl sog ca bijv Проф проф акад доц тов ул вул пр просп пер пл им ім св ген"
    " оз обл пос".split()
)
_BEFORE_A_PLACE = frozenset("г гр м с д о р п".split())  # as in "г. Москва", but not "2020 г."
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_NUMERIC = re.compile(r"\d+(?:\.\d+)*")

# German gives its nouns capitals, so a capital does not show that a sentence starts.
_DETERMINER = "(?:k?ein|mein|dein|sein|ihr|unser|eue?r|jed|dies)"
#: After these words, a German ordinal ends in -en.
BEFORE_ORDINAL_IN_EN = re.compile(f"(?i)am|im|vom|zum|zur|beim|de[mns]|{_DETERMINER}e[mnr]")
_BEFORE_ORDINAL = re.compile(
    f"{BEFORE_ORDINAL_IN_EN.pattern}|der|die|das|ins|ans|aufs|fürs|in|als|{_DETERMINER}(?:es?)?"
    r"|(?-i:[A-ZÄÖÜ]\w+[^aeiuls]s|[A-Z]\w+as)"  # as in "Annas 30. Geburtstag"
)
_JOINS_ORDINALS = ("und", "oder", "bis")
_GERMAN_OPENERS = frozenset(
    "Der Die Das Den Dem Des Ein Eine Einen Einem Einer Kein Keine Ich Du Er Sie Es Wir Ihr Man"
    " Mein Meine Dein Sein Seine Ihre Unser Dies Diese Dieser Dieses Alle Alles Und Oder Aber Doch"
    " Denn Dann Danach Da Dort Hier Jetzt Nun Heute Gestern Bitte Auch Also So Nur Noch Wenn Als"
    " Weil Wer Was Wie Wo Wann Warum Am An Auf Aus Bei Bis Für Im In Mit Nach Seit Um Von Vor Zu"
    " Zum Ist Sind Hat Soll Damit Deshalb".split()
)


def is_abbreviated(earlier: list[str], word: str, next_word: str) -> bool:
    """Does the full stop after `word` belong to it? `earlier` has its clause's words so far."""
    if _NUMERIC.fullmatch(word):
        return next_word[0].islower()
    if word in _TITLES or _DOTTED.fullmatch(word):
        return True
    if len(word) > 4:
        return False
    if next_word[0].islower() or next_word[0].isdigit():
        return True
    if earlier and earlier[-1][-1].isdigit() and (word[0].islower() or word in "VW"):
        return False  # a unit, as in "5 km."
    if len(word) == 1:
        return word.isupper() or word in _BEFORE_A_PLACE or (word.islower() and len(next_word) == 1)
    # A script without capitals may leave out its vowels too.
    return word[-1].islower() and word.isalpha() and not re.search("(?i)[aeiouy]", anyascii(word))


def is_ordinal(earlier: list[str], number: str, following: str, language: str) -> bool:
    """Is a number with a full stop an ordinal, though no small letter follows?

    `following` is the next word with its punctuation, and `language` is a base code.
    """
    if not (number.isdecimal() and len(number) <= 3):
        return False
    before = earlier[-1] if earlier else ""
    if following[0].isdigit():  # a date, as in "3. 4. 2020"
        return bool(re.match(r"\d\d?\.(?!\d\d?$)", following) or re.fullmatch(r"\d\d?\.", before))
    if language not in ("de", "lb"):
        return len(number) <= 2 and not earlier
    next_word = re.split(r"\W", following)[0]
    if not next_word or next_word in _GERMAN_OPENERS:
        return False
    if before in _JOINS_ORDINALS and re.fullmatch(r"\d+\.", "".join(earlier[-2:-1])):
        return True
    if not earlier or _BEFORE_ORDINAL.fullmatch(before):
        return True
    from voices.language.text.cldr import data_for  # slow to import

    return next_word in data_for(language).months
