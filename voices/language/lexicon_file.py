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
_LONGEST_LINE = 2000  # characters
# The titles of a spreadsheet's two columns. A usual one wins over any other in its row.
_USUAL_TITLES = "(?:word|spelling)s?", "(?:phone|phoneme|pronunciation|arpabet|ipa)s?"
_WORD_TITLE = (
    f"(?:{_USUAL_TITLES[0]}|(?:term|name|grapheme|palabra|palavra|mot)s?|written|original"
    "|wort|wörter|begriff|parol[ae]|woord|słowo|слово)"
)
_PHONES_TITLE = (
    f"(?:{_USUAL_TITLES[1]}|respellings?|replacements?|replace with|alias|sounds like|spoken"
    "|(?:how to )?(?:say|read|pronounce)(?: it)?(?: as| like)?|pronounced"
    "|aussprache|pronunciaci[oó]n|prononciation|pron[uú]ncia|uitspraak|wymowa|произношение)"
)
_HEADER = rf"(?i)\W*{_WORD_TITLE}\W+{_PHONES_TITLE}\W*"
_LEFT_OUT = "this is taken for a title and left out. If it is an entry, put -> after its word"
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # as in read(2)
# What may stand between a word and its phones, surest first. A colon needs a blank after it, since
# people also type one for the IPA's mark of length.
_SEPARATORS = (r'(?<=")[\s,;:=]+', r"\s*(?:[\t;=]|:\s)\s*", r",\s*", r"\s+(?=[/\[])|\s\s+", r"\s")
#: Says that other words follow, and no phones.
ARROW = re.compile(r"(?:->|=>|→)\s*")
_WITH_ARROW = rf'("[^"]+"|[^"\t]+?)[\s,;]*\s({ARROW.pattern}\S.*)'
_HAS_PHONES = r"\s(?:/\S.*/|.*[ˈˌː])"  # after its first word
_PRONUNCIATION_END = (
    r'\s*[\t;"~]\s*|,\s+'  # the next column, or another pronunciation
    r"|\s+(?:or\s|\()"  # "or ...", or a note in brackets
    r"|(?<=\S[/\]])(?:\s*,|\s+(?![/\[]))"  # after a closing slash, anything but more phones
)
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
    rows = {number: line for number, line in enumerate(lines, start=1) if line}
    headers = {number for number, line in rows.items() if re.fullmatch(_HEADER, line)}
    first_row, first_header = min(rows, default=0), min(headers, default=0)
    doubts, titles = [], []
    for number, line in rows.items():
        if number in headers:
            continue
        is_above_header = number < first_header  # where a sheet has its name
        try:
            if len(line) > _LONGEST_LINE:
                raise ValueError(f"it has over {_LONGEST_LINE} characters: put one entry on a line")
            entry = read_line(line)
        except ValueError as error:
            if is_above_header:
                continue
            raise UniselError(f"line {number} of {path}: {error}") from None
        is_title = (is_above_header and entry.words) or (number == first_row and _is_titles(entry))
        if is_title and not ARROW.search(line):
            titles.append((number, _LEFT_OUT))
            continue
        if entry.doubt:
            doubts.append((number, entry.doubt))
        yield entry._replace(written=_VARIANT.sub("", entry.written))
    for number, warning in titles[:1] + doubts[:1]:
        log.warning("line %d of %s: %s", number, path, warning)


def _is_titles(entry: Entry) -> bool:
    """Is this a row such as "Word, What I want", in which only one title is a known one?"""
    if re.fullmatch(_PHONES_TITLE, entry.words, re.I):
        return True
    return not entry.phones and bool(re.fullmatch(_WORD_TITLE, entry.written, re.I))


def split_line(line: str) -> tuple[str, str]:
    """Split a line into its word or phrase and the rest.

    >>> split_line("San José, saŋ xose"), split_line("Nguyen ŋ w i n")
    (('San José', 'saŋ xose'), ('Nguyen', 'ŋ w i n'))
    """
    if arrowed := re.fullmatch(_WITH_ARROW, line):
        return arrowed[1].strip('" '), arrowed[2]
    # A quotation mark ends the word, unless it opens a later cell, as in: NB,"note well"
    quotes_a_later_cell = re.match(r'[^"]+[\t,;] ?"', line)
    for separator in _SEPARATORS[1:] if quotes_a_later_cell else _SEPARATORS:
        parts = re.split(separator, line, maxsplit=1)
        if len(parts) < 2:
            continue
        written, said = (part.strip('" \t') for part in parts)
        # In "basil /ˈbeɪzəl/, /ˈbæzəl/" the comma comes too late: try the next separator.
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
    first = re.split(_PRONUNCIATION_END, said)[0]
    # "/a/ /b/" is two pronunciations of a plain word, but may be the parts of a phrase or initials.
    is_one_word = written.isalpha() and written[1:].islower()
    enclosed = re.match(r"([/\[][^/\]]+[/\]])\s+[/\[]", first)
    if enclosed and is_one_word and not is_phone(enclosed[1]):
        return enclosed[1]
    for comma in re.finditer(r"(?<=[^\s/\[]),", first):
        before, after = first[: comma.start()], first[comma.end() :]
        if not _comma_marks_stress(before, after):
            return before
    return first


def _comma_marks_stress(before: str, after: str) -> bool:
    """People who cannot type the marks of stress use an apostrophe and a comma: 'foʊtə,græf."""
    one_main_stress = bool(re.search(_STRESS_MARK, before)) != bool(re.search(_STRESS_MARK, after))
    is_a_note = "ˈ" in before and not re.search(IPA_SIGN, after)  # ˈbeɪzəl,noun
    return one_main_stress and not is_a_note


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
    if between_columns := re.search("[,;]", separator):
        return words.partition(between_columns[0])[0]
    return words
