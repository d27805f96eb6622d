"""The lines of a user's lexicon file: a word or phrase, and then its phones."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from costs.common.errors import UniselError
from costs.common.text_files import as_pairs, read_unicode
from voices.language.utterance import Pronunciation

_COMMENT = re.compile(r"(?:^|\s)(?:#|;;;).*")
_WORD_TITLE = "(?:word|spelling)s?"
_PHONES_TITLE = "(?:phone|phoneme|pronunciation|arpabet|ipa)s?"
_HEADER = re.compile(rf"(?i)\W*{_WORD_TITLE}\W+{_PHONES_TITLE}\W*")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # as in read(2)
# What may stand between a word and its phones, surest first. A colon needs a blank after it, since
# people also type one for the IPA's mark of length.
_SEPARATORS = (r'(?<=")[\s,;:=]+', r"\s*(?:[\t;=]|:\s)\s*", r",\s*", r"\s+(?=[/\[])|\s\s+", r"\s")


class Entry(NamedTuple):
    written: str
    phones: Pronunciation


def read_entries(path: Path, read_line: Callable[[str], Entry]) -> Iterator[Entry]:
    """Yield a file's entries. `read_line` raises `ValueError` for a bad one."""
    lines = as_pairs(read_unicode(path).split("\n"), _WORD_TITLE, _PHONES_TITLE)
    lines = [_COMMENT.sub("", line).strip().strip(",; \t") for line in lines]
    header = next((n for n, line in enumerate(lines, start=1) if _HEADER.fullmatch(line)), 0)
    for number, line in enumerate(lines, start=1):
        try:
            if line and not _HEADER.fullmatch(line):
                written, phones = read_line(line)
                yield Entry(_VARIANT.sub("", written), phones)
        except ValueError as error:
            if number > header:  # what stands above a header is a title
                raise UniselError(f"line {number} of {path}: {error}") from None


def split_line(line: str) -> tuple[str, str]:
    """Split a line into its word or phrase and its phones.

    >>> split_line("San José, saŋ xose"), split_line("Nguyen ŋ w i n")
    (('San José', 'saŋ xose'), ('Nguyen', 'ŋ w i n'))
    """
    for separator in _SEPARATORS:
        written, *rest = re.split(separator, line, maxsplit=1)
        if rest and (written := written.strip('" ')) and (phones := rest[0].strip('" \t')):
            return written, phones
    raise ValueError("it needs a word and its phones, with a tab or a comma between them")
