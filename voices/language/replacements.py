"""Telling an entry that is in ordinary words from one whose phones have a mistake.

Where that is in doubt, the user is asked for an arrow, as in "FAQ -> F A Q".
"""

import re
from collections.abc import Callable

#: Letters of the IPA that few languages' spellings have.
IPA_SIGN = "[æðθŋ\u0250-\u02afˈˌː]"
# Slashes around phones, and the digits and signs of ARPAbet and SAMPA.
_PHONETIC = r"^[/\[]|[^\W\d][\d@:{][^\W\d]|\b[^\W\d]{1,3}\d(?!\d)|[^\W\d][012@]\b"
_LONGEST_PHONE = 3  # letters


def are_words(written: str, said: str, is_phone: Callable[[str], bool]) -> bool:
    """Is `said`, which is no pronunciation, plainly meant as words or as a respelling?"""
    if re.search("[A-Z]{2}|[A-Z]-|-[A-Z]", said):  # Wikipedia's respellings have a schwa
        said = said.replace("ə", "uh")
    if re.search(_PHONETIC, said) or (re.search(IPA_SIGN, said) and re.search("[a-z]", said)):
        return False
    if not (parts := re.findall(r"[^\W\d_]+", said)):
        return False
    if "".join(parts) == written.upper() and len(parts) == len(written):  # FBI F B I
        return written.isupper() or not re.search("[aeiou]", written[1:-1])
    if any(map(str.isupper, parts)) and any(part.islower() and part[1:] for part in parts):
        return len(parts) < 4 or sum(map(is_phone, parts)) < len(parts) - 1  # AY-uh
    share = sum(map(is_phone, parts)) / len(parts)
    return share < 0.5 or (share == 0.5 and max(map(len, parts)) > _LONGEST_PHONE)


def may_start_with_a_phrase(line: str) -> bool:
    """Might more than the first word of a line with only single blanks be what is to be replaced?

    >>> may_start_with_a_phrase("faux pas foh PAH"), may_start_with_a_phrase("nginx engine x")
    (True, False)
    """
    from difflib import SequenceMatcher  # not needed without a lexicon

    words = line.split()
    first, second = words[:2]
    if len(words) == 2 or first.lower() == "".join(word[0] for word in words[1:]).lower():
        return False
    starts_a_name = second.istitle() and len(second) > 1
    if not (first.isalpha() and first[1:].islower()):  # a short form, such as WHO or k8s
        return starts_a_name and second[0].lower() != first[0].lower()

    def likeness(cut: int) -> float:
        """A word and its respelling have many letters in common."""
        written, said = "".join(words[:cut]).lower(), "".join(words[cut:]).lower()
        return SequenceMatcher(None, written, said).ratio()

    best = max(range(1, min(len(words), 6)), key=likeness)
    return best > 1 if likeness(best) >= 0.4 else first.istitle() and starts_a_name
