"""Reading a user's own pronunciations, which override all others, from a file or a dict."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from costs.common.errors import UniselError, log
from voices.language.front_end import Language, UserLexicon
from voices.language.languages import ENGLISH, find_language
from voices.language.lexicon_file import Entry, read_entries
from voices.language.text.entries import lengths_by_initial
from voices.language.text.token import Unspoken
from voices.language.utterance import Word, is_nucleus

#: A file, or words with how to say them: as a file's lines have it, or as a sequence of phones.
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
        entries = [_entry(*pair, language) for pair in source.items()]
        if doubtful := next((entry for entry in entries if entry.doubt), None):
            log.warning("the lexicon's entry %r: %s", doubtful.written, doubtful.doubt)
        return _lexicon_of(entries, language)
    if isinstance(source, str | os.PathLike):
        return _lexicon_of(read_entries(Path(source), language.entry), language)
    raise UniselError(
        f"a lexicon is a file or a dict like {{'cat': 'K AE1 T'}}, not a {type(source).__name__}"
    )


def _entry(word: object, said: object, language: Language) -> Entry:
    try:
        if not (isinstance(word, str) and language.spelling(word)):
            raise ValueError("the key must be a word")
        if isinstance(said, str) and said.strip():
            entry = language.entry_of(word, said.strip())
        elif isinstance(said, list | tuple) and all(isinstance(phone, str) for phone in said):
            entry = Entry(word, language.phones_from(" ".join(said)))
        else:
            entry = Entry(word, ())
        if not (entry.phones or entry.words):
            raise ValueError(f"it needs phones, not {said!r}")
    except ValueError as error:
        example = ", as in {'cat': 'K AE1 T'}" if language.code == ENGLISH else ""
        raise UniselError(f"the lexicon's entry {word!r}: {error}{example}") from None
    return entry


def _lexicon_of(entries: Iterable[Entry], language: Language) -> UserLexicon:
    chosen: dict[str, Entry] = {}
    for entry in entries:
        chosen.setdefault(language.spelling(entry.written), entry)

    # An entry also serves its word in lower case, unless it is like "US": in capitals on purpose,
    # and another word without them. Many dictionaries are wholly in capitals, for no purpose.
    case_matters = any(spelling != spelling.upper() for spelling in chosen)
    for spelling, entry in list(chosen.items()):
        on_purpose = spelling.isupper() and (case_matters or _is_initialism(spelling, entry))
        if not (on_purpose and language.knows(spelling.lower())):
            chosen.setdefault(spelling.lower(), entry)

    found = UserLexicon(language)
    found.most_words = max((spelling.count(" ") + 1 for spelling in chosen), default=1)
    found.searched_lengths = lengths_by_initial(chosen)
    found.update({spelling: entry.phones for spelling, entry in chosen.items() if entry.phones})
    # These are read while the lexicon has only phones, so no replacement is replaced again.
    found.replacements = {
        spelling: _replacement(entry, found)
        for spelling, entry in chosen.items()
        if not entry.phones
    }
    return found


def _is_initialism(spelling: str, entry: Entry) -> bool:
    """An initialism has a syllable or more for each letter, whether spelled or said in full."""
    syllables = sum(map(is_nucleus, entry.phones))
    return not entry.phones or syllables >= sum(map(str.isalpha, spelling))


def _replacement(entry: Entry, lexicon: UserLexicon) -> list[Word | str]:
    """Read an entry's words. They may pause, but they end no sentence."""
    said = [token.said for token in lexicon.language.scan(entry.words, lexicon) if token.said]
    words = [i for i, item in enumerate(said) if isinstance(item, Word)]
    if not words or any(isinstance(item, Unspoken) for item in said):
        raise UniselError(
            f"the lexicon's entry {entry.written!r}:"
            f" {entry.words!r} cannot be said in {lexicon.language.name}"
        )
    return [item if isinstance(item, Word) else "," for item in said[words[0] : words[-1] + 1]]
