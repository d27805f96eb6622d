"""The elements that say how their text is read: <say-as>, <sub>, <phoneme> and <w>."""

from voices.language.front_end import UserLexicon
from voices.language.ssml import sampa
from voices.language.utterance import Word

#: The attribute that each element must have.
NEEDED = {"say-as": "interpret-as", "sub": "alias", "phoneme": "ph"}
_CENSORED = ("expletive", "bleep")
_READ_AS_USUAL = ("currency", "measure", "name", "interjection", "net", "url", "email")
_OTHER_NAMES = dict.fromkeys(["number_digit", "character", "alphanumeric"], "characters")
_OTHER_NAMES |= {"phone": "telephone"}
_LONGEST_PRONUNCIATION = 200  # phones


def is_read_specially(name: str, given: dict[str, str]) -> bool:
    return name in NEEDED or (name in ("w", "token") and "role" in given)


def kind_of(given: dict[str, str]) -> str:
    """Return what a <say-as> takes its text for. VoiceXML's kinds have a prefix."""
    kind = given.get("interpret-as", "").strip().lower().removeprefix("vxml:")
    order = given.get("format", "").strip().lower()
    if kind == "number" and order in ("digits", "ordinal", "telephone"):
        return order
    return _OTHER_NAMES.get(kind, kind)


def shown(given: dict[str, str], text: str) -> str:
    """Return an element's text for subtitles."""
    return "*" * len(text.strip()) if kind_of(given) in _CENSORED else text


def read(name: str, given: dict[str, str], text: str, lexicon: UserLexicon) -> list[Word | str]:
    """Return what is said for an element's `text`. If it cannot be read so, raise `ValueError`."""
    text, kind = " ".join(text.split()), kind_of(given)
    if name == "phoneme":
        return [_phoneme(given, text, lexicon)]
    if name == "sub":
        return as_usual(given["alias"], lexicon)
    if kind in _CENSORED:
        return as_usual("beep", lexicon)
    if kind in _READ_AS_USUAL:
        return as_usual(text, lexicon)
    order = given.get("format", "")
    if name != "say-as":
        kind, order = "role", given["role"].rpartition(":")[2]
    said = lexicon.language.say_as(kind, order.strip().lower(), text, lexicon)
    if said is None:
        raise ValueError(
            f"cannot say {text[:30]!r} as {(order if kind == 'role' else kind)[:30]!r}"
        )
    return said[:-1] if said[-1:] == ["."] else said


def as_usual(text: str, lexicon: UserLexicon) -> list[Word | str]:
    said = [token.said for token in lexicon.language.scan(" ".join(text.split()), lexicon)]
    abbreviated = said[-1:] == ["."]  # the full stop of "p.m." need end nothing
    return said[:-1] if abbreviated else said


def _phoneme(given: dict[str, str], text: str, lexicon: UserLexicon) -> Word:
    written, alphabet = given["ph"], given.get("alphabet", "ipa").strip().lower()
    if alphabet in ("x-sampa", "xsampa", "sampa"):
        written, alphabet = sampa.to_ipa(written), "ipa"
    phones = lexicon.language.phones_from(written, alphabet)
    if not 0 < len(phones) <= _LONGEST_PRONUNCIATION:
        raise ValueError(f"ph must have from 1 to {_LONGEST_PRONUNCIATION} phones")
    return Word(text.lower() or given["ph"], phones, fixed=True)
