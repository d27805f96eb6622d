"""Saying so when a corpus is built under the wrong language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from costs.common.errors import UniselError
from voices.corpus.read.layouts import Entry
from voices.language.front_end import Language
from voices.language.text.identification import other_language

_MOST_SAMPLES = 50  # transcripts


def require_language(corpus: Path, entries: Sequence[Entry], language: Language) -> None:
    """Refuse a corpus, before any slow work, if most of its transcripts are in another language."""
    sample = entries[:: len(entries) // _MOST_SAMPLES + 1]
    votes = Counter(filter(None, (other_language(entry.text, language) for entry in sample)))
    if 2 * votes.total() > len(sample):
        ((other, _),) = votes.most_common(1)
        raise UniselError(
            f"the transcripts in {corpus} seem to be in the language {other!r}, not in"
            f" {language.code!r}: pass --language {other}, or --force if {language.code} is right"
        )


def language_hint(left_out: Mapping[str, str], kept: int, language: Language) -> str:
    """Return words to add to a message if most transcripts do not match, and otherwise none."""
    unmatched = sum(reason.count("its transcript ") > 0 for reason in left_out.values())
    return (
        f"; if the corpus is not in {language.code!r}, set --language" if unmatched > kept else ""
    )
