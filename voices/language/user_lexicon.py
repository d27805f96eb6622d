"""A user's own pronunciations, which override all others."""

import os
import re
from pathlib import Path

from costs.errors import UniselError
from voices.files import read_text
from voices.language.letter_to_sound import with_main_stress
from voices.language.lexicon import Pronunciation
from voices.language.phones import PAUSE, PHONE_IDS, SCHWA, VOWELS
from voices.language.tokens.words import plain_letters

UserLexicon = dict[str, Pronunciation]
_ENTRY = re.compile(r'"?([^\s,;:="]+?)(\(\d+\))?"?[\s,;:=]+(.*)')
_HEADER = re.compile(r"(?i)\W*(?:word|spelling)s?\W+(?:phone|phoneme|pronunciation|arpabet)s?\W*")


def entry_name(written: str) -> str:
    return plain_letters(written).lower()


def read_lexicon(path: str | os.PathLike[str] | None, encoding: str | None = None) -> UserLexicon:
    """Read "word PHONE PHONE ..." lines in ARPAbet. Of a word's entries, the first counts."""
    if path is None:
        return {}
    entries: UserLexicon = {}
    for number, line in enumerate(read_text(Path(path), encoding).split("\n"), start=1):
        line = re.sub(r"(?:^|\s)(?:#|;;;).*", "", line).strip()
        if not line.strip(",; \t") or _HEADER.fullmatch(line):
            continue
        where, entry = f"line {number} of {path}", _ENTRY.fullmatch(line)
        phones = re.findall(r'[^\s,;"/]+', entry[3].upper()) if entry else []
        if not entry or not phones:
            raise UniselError(f"{where} needs a word and its phones, as in: cat K AE1 T")
        if unknown := [phone for phone in phones if phone not in PHONE_IDS or phone == PAUSE]:
            raise UniselError(
                f"{where}: {unknown[0]!r} is not an ARPAbet phone, as in: cat K AE1 T"
            )
        phones = ["AH0" if p == SCHWA else p + "0" * (p in VOWELS) for p in phones]
        stressed = any(c.isdigit() for c in entry[3])
        entries.setdefault(
            entry_name(entry[1]), tuple(phones) if stressed else with_main_stress(phones)
        )
    return entries
