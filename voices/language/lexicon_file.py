"""The lines of a user's lexicon file: a word or phrase, and then how to say it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from costs.common.errors import UniselError, log
from costs.common.text_files import as_pairs, read_unicode
from voices.language.replacements import IPA_SIGN, may_start_with_a_phrase
from voices.language.utterance import Pronunciation

_COMMENT = re.compile(r"(?:^|\s)(?:#|;;;).*")
# A column with one of the usual titles wins over one with another.
_USUAL_TITLES = "(?:word|spelling)s?", "(?:phone|phoneme|pronunciation|arpabet|ipa)s?"
_WORD_TITLE = f"(?:{_USUAL_TITLES[0]}|(?:term|name|grapheme)s?)"
_PHONES_TITLE = f"(?:{_USUAL_TITLES[1]}|respellings?|replacements?|alias|sounds like|say(?: as)?)"
_HEADER = rf"(?i)\W*{_WORD_TITLE}\W+{_PHONES_TITLE}\W*"
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # as in read(2)
# What may stand between a word and its phones, surest first. A colon needs a blank after it, since
# people also type one for the IPA's mark of length.
_SEPARATORS = (r'(?<=")[\s,;:=]+', r"\s*(?:[\t;=]|:\s)\s*", r",\s*", r"\s+(?=[/\[])|\s\s+", r"\s")
#: Says that other words follow, and no phones.
ARROW = re.compile(r"(?:->|=>|→)\s*")
_WITH_ARROW = rf'("[^"]+"|[^"\t]+?)[\s,;]*\s({ARROW.pattern}\S.*)'
_HAS_PHONES = r"\s(?:/\S.*/|.*[ˈˌː])"  # after its first word
_FIELD_END = r'\s*[\t;"~]\s*|,\s+|\s+(?:or\s|\()|(?<=\S[/\]])\s*,|(?<=\S[/\]])\s+(?![/\[])'
_STRESS_MARK = "[ˈ'’]"


class Entry(NamedTuple):
    written: str
    phones: Pronunciation
    words: str = ""  # if it is in ordinary letters; they are said in its place unless it has phones
    doubt: str = ""  # how else the entry may have been meant


def read_entries(path: Path, read_line: Callable[[str], Entry]) -> Iterator[Entry]:
    """Yield a file's entries. `read_line` raises `ValueError` for a bad one."""
    lines = as_pairs(read_unicode(path).split("\n"), *_USUAL_TITLES)
    lines = as_pairs(lines, _WORD_TITLE, _PHONES_TITLE)
    lines = [_COMMENT.sub("", line).strip().strip(",; \t") for line in lines]
    header = next((n for n, line in enumerate(lines, start=1) if re.fullmatch(_HEADER, line)), 0)
    has_warned = False
    for number, line in enumerate(lines, start=1):
        if not line or re.fullmatch(_HEADER, line):
            continue
        may_be_a_title = number < header
        try:
            entry = read_line(line)
        except ValueError as error:
            if may_be_a_title:
                continue
            raise UniselError(f"line {number} of {path}: {error}") from None
        if may_be_a_title and entry.words:
            continue
        if entry.doubt and not has_warned:
            log.warning("line %d of %s: %s", number, path, entry.doubt)
            has_warned = True
        yield entry._replace(written=_VARIANT.sub("", entry.written))


def split_line(line: str) -> tuple[str, str]:
    """Split a line into its word or phrase and the rest.

    >>> split_line("San José, saŋ xose"), split_line("Nguyen ŋ w i n")
    (('San José', 'saŋ xose'), ('Nguyen', 'ŋ w i n'))
    """
    if arrowed := re.fullmatch(_WITH_ARROW, line):
        return arrowed[1].strip('" '), arrowed[2]
    quotes_a_later_cell = re.match(r'[^"]+[\t,;] ?"', line)
    for separator in _SEPARATORS[1:] if quotes_a_later_cell else _SEPARATORS:
        written, said, *_ = (
            *(part.strip('" \t') for part in re.split(separator, line, maxsplit=1)),
            "",
        )
        if written and said and not re.search(_HAS_PHONES, written):
            return written, said
    raise ValueError("it needs a word and how to say it, with a tab or a comma between them")


def first_pronunciation(written: str, said: str, is_phone: Callable[[str], bool]) -> str:
    """Leave out the other pronunciations and the notes that dictionaries have after the first.

    >>> first_pronunciation("either", "/ˈiðɚ/, /ˈaɪðɚ/", lambda field: False)
    '/ˈiðɚ/'
    """
    cells = re.findall(r'[^\t,;"]*[^\s,;"][^\t,;"]*', said)
    if said[0] not in "/[" and 2 * sum(is_phone(cell.strip()) for cell in cells) > len(cells):
        return said  # a spreadsheet with a phone in each cell
    first = re.split(_FIELD_END, said)[0]
    enclosed = re.match(r"([/\[][^/\]]+[/\]])\s+[/\[]", first)
    if enclosed and written.isalpha() and written[1:].islower() and not is_phone(enclosed[1]):
        return enclosed[1]
    for comma in re.finditer(r"(?<=[^\s/\[]),", first):
        before, after = first[: comma.start()], first[comma.end() :]
        # People who cannot type the marks of stress use an apostrophe and a comma.
        one_stress = bool(re.search(_STRESS_MARK, before)) != bool(re.search(_STRESS_MARK, after))
        if not (one_stress and ("ˈ" not in before or re.search(IPA_SIGN, after))):
            return before
    return first


def words_in(line: str, written: str, said: str) -> str:
    """Return the words of a replacement without any later column. `said` is the line's rest."""
    start = line.index(written) + len(written)
    separator = line[start : line.index(said, start)]
    words = re.split('[\t"]', ARROW.sub("", said, count=1).lstrip('"'))[0]
    if ARROW.match(said) or separator.endswith('"'):
        return words
    if separator == " " and line.startswith(written) and may_start_with_a_phrase(line):
        raise ValueError(
            f"this may be for {written!r} or for a phrase: put a tab or -> after what is written"
        )
    if "," in separator and ", " in words:
        raise ValueError(f"{words!r} may be one column or several: put quotation marks around it")
    return re.split(separator.strip('" '), words)[0] if re.search("[,;]", separator) else words
