"""Reading a user's own pronunciations, which override all others, from a file or a dict."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from costs.common.errors import UniselError
from voices.language.front_end import Language, UserLexicon
from voices.language.languages import ENGLISH, find_language
from voices.language.lexicon_file import Entry, read_entries
from voices.language.utterance import Pronunciation, is_nucleus

#: A file, or words with their phones, as "K AE1 T" or as a sequence.
LexiconSource = str | os.PathLike[str] | Mapping[str, str | Sequence[str]] | None


def read_lexicon(source: LexiconSource, language: str | Language = ENGLISH) -> UserLexicon:
    """Make a lexicon from a file or a dict of words and their phones. None gives an empty one.

    An entry with capitals wins for text that is written so. One that is all capitals leaves the
    ordinary word alone. Of the entries for one spelling, the first counts.

    >>> mine = read_lexicon({"Nguyen": "W IH1 N", "US": "Y UW1 EH1 S"})
    >>> mine.find("NGUYEN"), mine.find("US"), mine.find("us")
    (('W', 'IH1', 'N'), ('Y', 'UW1', 'EH1', 'S'), None)
    """
    language = find_language(language)
    if isinstance(source, UserLexicon) and source.language.request == language.request:
        return source
    if source is None or isinstance(source, UserLexicon):  # or another language's lexicon
        return UserLexicon(language)
    if isinstance(source, Mapping):
        return _lexicon_of((_entry(*pair, language) for pair in source.items()), language)
    if isinstance(source, str | os.PathLike):
        return _lexicon_of(read_entries(Path(source), language.entry), language)
    raise UniselError(
        f"a lexicon is a file or a dict like {{'cat': 'K AE1 T'}}, not a {type(source).__name__}"
    )


def _entry(word: object, phones: object, language: Language) -> Entry:
    if isinstance(phones, list | tuple) and all(isinstance(phone, str) for phone in phones):
        phones = " ".join(phones)
    try:
        if not (isinstance(word, str) and language.spelling(word)):
            raise ValueError("the key must be a word")
        if not (isinstance(phones, str) and (parsed := language.phones_from(phones))):
            raise ValueError(f"it needs phones, not {phones!r}")
    except ValueError as error:
        example = ", as in {'cat': 'K AE1 T'}" if language.code == ENGLISH else ""
        raise UniselError(f"the lexicon's entry {word!r}: {error}{example}") from None
    return Entry(word, parsed)


def _lexicon_of(entries: Iterable[Entry], language: Language) -> UserLexicon:
    found = UserLexicon(language)
    for written, phones in entries:
        found.setdefault(language.spelling(written), phones)
    found.most_words = max((spelling.count(" ") + 1 for spelling in found), default=1)

    # An entry also serves its word in lower case, unless it is like "US": in capitals on purpose,
    # and another word without them. Many dictionaries are wholly in capitals, for no purpose.
    case_matters = any(spelling != spelling.upper() for spelling in found)
    for spelling, phones in list(found.items()):
        on_purpose = spelling.isupper() and (case_matters or _is_initialism(spelling, phones))
        if not (on_purpose and language.knows(spelling.lower())):
            found.setdefault(spelling.lower(), phones)
    return found


def _is_initialism(spelling: str, phones: Pronunciation) -> bool:
    """An initialism has a syllable or more for each letter, whether spelled or said in full."""
    return sum(map(is_nucleus, phones)) >= sum(map(str.isalpha, spelling))
