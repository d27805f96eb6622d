"""Telling an entry that is in ordinary words from one that is in phones, right or wrong.

Where that is in doubt, the user is asked for an arrow, as in "FAQ -> F A Q".
"""

import re
import unicodedata
from collections.abc import Callable

#: Letters of the IPA that few languages' spellings have.
IPA_SIGN = "[æðθŋ\u0250-\u02afˈˌː]"
_PHONETIC = (
    r"^[/\[]"  # /kat/ or [kat]
    r"|[^\W\d][\d@:{][^\W\d]"  # a digit or a sign of SAMPA between letters: KAE1T, k{t
    r"|\b[^\W\d]{1,3}\d(?!\d)|[^\W\d][012@]\b"  # or after them: AE1, sofa@
)
# Grave, acute, circumflex and diaeresis, and the tilde of ñ. On a vowel, a tilde is IPA.
_ACCENT = "[\u0300-\u0302\u0308]|n\u0303"
_LONGEST_PHONE = 3  # letters
_ALIKE = 0.5  # the share of letters that a word and its respelling have in common, at the least


def are_words(written: str, said: str, is_phone: Callable[[str], bool]) -> bool:
    """Is `said`, which is no pronunciation, plainly meant as words or as a respelling?"""
    if re.search("[A-Z]{2}|[A-Z]-|-[A-Z]", said):  # Wikipedia's respellings have a schwa
        said = said.replace("ə", "uh")
    if re.search(_PHONETIC, said) or (re.search(IPA_SIGN, said) and re.search("[a-z]", said)):
        return False
    if not (parts := re.findall(r"[^\W\d_]+", said)):
        return False
    if parts == list(written.upper()):  # "FBI F B I" is spelled out, but "cat C A T" is bad phones
        return written.isupper() or not re.search("[aeiou]", written[1:-1])

    phones = sum(map(is_phone, parts))
    has_small_letters = any(part.islower() and len(part) > 1 for part in parts)
    if has_small_letters and any(map(str.isupper, parts)):
        # "AY-uh" is a respelling, but "K AE T noun" is phones and a note.
        return len(parts) < 4 or phones < len(parts) - 1
    if 2 * phones == len(parts):  # "engine x" is words, but "HH AI" is bad phones
        return max(map(len, parts)) > _LONGEST_PHONE
    return 2 * phones < len(parts)


def is_plain_spelling(said: str, is_phone: Callable[[str], bool]) -> bool:
    """Might `said`, which reads as IPA, be words? All small letters are symbols of the IPA."""
    said = unicodedata.normalize("NFC", said)
    is_in_letters = re.fullmatch("[a-zà-ÿĀ-ž -]+", said) and not re.search(IPA_SIGN, said)
    return bool(is_in_letters) and not all(map(is_phone, said.split()))


def is_surely_spelling(written: str, said: str) -> bool:
    """A plain spelling is words if it has an accent (gúguel), or is for a short form (bzw.)."""
    has_an_accent = bool(re.search(_ACCENT, unicodedata.normalize("NFD", said)))
    return has_an_accent or (written.endswith(".") and said.isascii())


def may_start_with_a_phrase(line: str) -> bool:
    """Might more than the first word of a line with only single blanks be what is to be replaced?

    >>> may_start_with_a_phrase("faux pas foh PAH"), may_start_with_a_phrase("nginx engine x")
    (True, False)
    """
    from difflib import SequenceMatcher  # not needed without a lexicon

    first, *rest = line.split()
    initials = "".join(word[0] for word in rest)
    if len(rest) == 1 or first.lower() == initials.lower():  # "btw by the way"
        return False
    continues_a_name = rest[0].istitle() and len(rest[0]) > 1
    if not (first.isalpha() and first[1:].islower()):  # a short form, such as US or k8s
        return continues_a_name and initials[0].lower() != first[0].lower()  # "US Open ..."
    is_respelled = SequenceMatcher(None, first.lower(), "".join(rest).lower()).ratio() >= _ALIKE
    return continues_a_name or not is_respelled
