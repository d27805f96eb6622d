"""Whether a short run of letters is said as a word or spelled: JSON is a word, and NGO is not."""

import re
from functools import lru_cache
from string import ascii_lowercase

from voices.language.english import lexicon, word_classes
from voices.language.english.spelling import is_pronounceable
from voices.language.english.tables import listed
from voices.language.utterance import Pronunciation, without_stress

# In capitals among lower-case text these are initials, though they are also words.
_ALSO_WORDS = listed(
    "AB ABS AD AM BO DOA DOE ER EST ID IRA IT LA LED MA MO OS PA PAS SAT SOS UPS US WHO"
    " ADA AI ATM DUI EL EM EN GI IL MI MS NG RE ROC SI TI VI"
)
# However they are written, these are initials, though they could be sounded.
_ALWAYS_SPELLED = listed(
    "ac ai aka api cia cli eu faq ide ios iot ip isbn os ui uk url uri usa usb ux uuid utf"
    " vip aws eta diy ceo ufo iou cpu gpu ieee ucla usda iaea naacp suv fyi hiv adhd usps imho"
)
# Three letters in capitals are spelled, unless they are an ordinary word or one of these.
_SHORT_WORDS = listed(
    "gif gui lan rom sim sku dos pac nic mac san los las del van von hey huh ugh yep aha app lol"
)
FIRST_NAMES = listed(
    "al amy ann anna ben bill bob carl dan david don ed eve frank fred guy harry ian jack jan jay"
    " jim joe john jon joseph ken kim lee leo liz max meg michael pam pat paul ray robert ron roy"
    " sam sue ted thomas tim tom walter zoe martin arthur albert daniel andrew stephen peter henry"
)
#: Contractions whose apostrophe was left out, where that leaves no other word: didnt, ive.
BARE_CONTRACTIONS = frozenset(
    word.replace("'", "")
    for word in [*word_classes.CLOSED_CLASSES, "ain't", "who's", "that'll", "that'd", "it'd"]
    if "'" in word
) - listed("id ill well were hell shell wed shed its lets")
_LONGEST_INITIALISM = 4  # letters, in lower case and with a vowel; a longer one is a word
_COMMON = 20  # uses of a word in WordNet's sample


def is_initialism(capitals: str) -> bool:
    """Is a word in capitals spelled, where the text around it is not shouting?"""
    word = capitals.lower()
    if capitals in _ALSO_WORDS or word in _ALWAYS_SPELLED:
        return True
    if is_ordinary(word) or word in _SHORT_WORDS or word in BARE_CONTRACTIONS:
        return False
    if word in FIRST_NAMES and len(word) > 2:
        return False
    if len(word) <= 3:
        return True
    if known := lexicon.look_up(word):
        return any(_spells(word, phones) for phones in known)
    if len(word) == 4 and word[0] in "aeiou":  # UEFA and OPEC are words, but ACLU is not
        return not re.fullmatch("[aeiou]{1,2}[^aeiou][aeiou][^aeiou]?", word)
    return not (
        is_pronounceable(word) or (len(word) > 4 and (lexicon.built(word) or is_typo(word)))
    )


def is_spelled(word: str) -> bool:
    """Is a word in lower case spelled, as gpu is?"""
    if word in _ALWAYS_SPELLED:
        return True
    if known := lexicon.look_up(word):
        return not re.search("[aeiouy]", word) and _spells(word, known[0])
    if "'" in word or word in BARE_CONTRACTIONS or lexicon.built(word):
        return False
    if not re.search("[aeiouy]", word):
        return True
    is_sayable = is_pronounceable(word) and (len(word) > 3 or word[0] not in "aeiou")
    return len(word) <= _LONGEST_INITIALISM and not is_sayable and not is_typo(word)


@lru_cache(maxsize=1000)
def is_typo(word: str) -> bool:
    """Is it a common word with two letters swapped, or with one too many or too few?

    >>> is_typo("hlep"), is_typo("adn"), is_typo("hdmi"), is_typo("gpa")
    (True, True, False, False)
    """
    splits = [(word[:i], word[i:]) for i in range(len(word))]
    meant = [start + end[1] + end[0] + end[2:] for start, end in splits[:-1]]
    if len(word) > 3:  # three letters are near too many words
        meant += [start + end[1:] for start, end in splits]
        meant += [start + letter + end for start, end in splits for letter in ascii_lowercase]
    return len(word) > 2 and any(word_classes.uses(one) >= _COMMON for one in meant)


def is_name(written: str) -> bool:
    """Is it a first name, or a word that is neither an everyday one nor an abbreviation?"""
    word = written.lower()
    if word in FIRST_NAMES:
        return True
    return len(word) > 2 and word.isascii() and word.isalpha() and not word_classes.classes(word)


def is_ordinary(word: str) -> bool:
    """Is it an everyday word, rather than a name or an abbreviation?"""
    if word in word_classes.CLOSED_CLASSES:
        return True
    if len(word) == 2:
        return word in ("go", "hi", "oh", "ox", "ah", "uh")
    return bool(word_classes.classes(word)) and not _spells(word, lexicon.look_up(word)[0])


def _spells(word: str, phones: Pronunciation) -> bool:
    letters = [*map(without_stress, lexicon.spell(word))]
    return len(word) > 1 and [*map(without_stress, phones)] == letters
