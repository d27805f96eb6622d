"""A user's own pronunciations, which override all others."""

import os
import re
from pathlib import Path

from costs.errors import UniselError
from voices.language.alphabets import from_arpabet
from voices.language.lexicon import Pronunciation
from voices.language.tokens.words import plain_letters
from voices.text_files import read_unicode

UserLexicon = dict[str, Pronunciation]
_ENTRY = re.compile(r'"?([^\s,;:="]+?)(\(\d+\))?"?[\s,;:=]+(.*)')
_HEADER = re.compile(r"(?i)\W*(?:word|spelling)s?\W+(?:phone|phoneme|pronunciation|arpabet)s?\W*")


def entry_name(written: str) -> str:
    return plain_letters(written).lower()


def read_lexicon(path: str | os.PathLike[str] | None) -> UserLexicon:
    """Read "word PHONE PHONE ..." lines in ARPAbet. Of a word's entries, the first counts."""
    if path is None:
        return {}
    entries: UserLexicon = {}
    for number, line in enumerate(read_unicode(Path(path)).split("\n"), start=1):
        line = re.sub(r"(?:^|\s)(?:#|;;;).*", "", line).strip()
        if not line.strip(",; \t") or _HEADER.fullmatch(line):
            continue
        where, entry = f"line {number} of {path}", _ENTRY.fullmatch(line)
        if not entry or not entry[3].strip(' \t,;"/'):
            raise UniselError(f"{where} needs a word and its phones, as in: cat K AE1 T")
        try:
            entries.setdefault(entry_name(entry[1]), from_arpabet(entry[3]))
        except ValueError as error:
            raise UniselError(f"{where}: {error}, as in: cat K AE1 T") from None
    return entries
