"""Saying so when a corpus is built under the wrong language."""

from collections import Counter

from costs.common.errors import UniselError
from voices.corpus.read.layouts import Corpus
from voices.language.front_end import Language
from voices.language.text.identification import other_language

_MOST_SAMPLES = 50  # transcripts


def require_language(corpus: Corpus, language: Language) -> None:
    """Refuse a corpus, before any slow work, if most of its transcripts are in another language."""
    sample = corpus.entries[:: len(corpus.entries) // _MOST_SAMPLES + 1]
    votes = Counter(filter(None, (other_language(entry.text, language) for entry in sample)))
    if 2 * votes.total() > len(sample):
        ((other, _),) = votes.most_common(1)
        raise UniselError(
            f"the transcripts in {corpus.folder} seem to be in the language {other!r}, not in"
            f" {language.code!r}: pass --language {other}, or --force if {language.code} is right"
        )
