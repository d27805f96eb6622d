"""Telling when a text is plainly in another language than the one that it is read as."""

import logging
from collections.abc import Iterable, Iterator

from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.reading import Sentence

log = logging.getLogger("unisel")

_FEWEST_LETTERS = 15
_MOST_CHARACTERS = 5000
# How much likelier the other language must be: in log likelihood, in all and for each character.
_MARGIN, _MARGIN_A_CHARACTER = 25, 0.5
_SENTENCES_CHECKED = 3  # at a text's start
_FEWEST_WORDS = 3
_ALIASES = {"nb": "no", "cmn": "zh", "hak": "zh", "hyw": "hy"}  # to the identifier's codes


def other_language(text: str, language: Language) -> str | None:
    """Return the code of the text's language, if that is plainly not `language`.

    >>> from voices.language import find_language
    >>> other_language("Ich möchte zwei Brötchen.", find_language("en"))
    'de'
    """
    text = text[:_MOST_CHARACTERS]
    if sum(len(c.encode()) for c in text if c.isalpha()) < _FEWEST_LETTERS:
        return None
    import py3langid  # takes half a second

    scores = dict(py3langid.rank(text))
    scores.pop("zxx", None)  # which is for code and other things that are no language
    own = language.code.partition("-")[0]
    if (own := _ALIASES.get(own, own)) not in scores:
        return None
    likeliest = max(scores, key=scores.__getitem__)
    margin = max(_MARGIN, _MARGIN_A_CHARACTER * len(text))
    return likeliest if scores[likeliest] - scores[own] > margin else None


def warning_of_other_languages(
    read: Iterable[Sentence], inventory: Inventory
) -> Iterator[Sentence]:
    """Pass sentences on, and warn once if one is in another language than the voice's."""
    doubts = 0
    for sentence in read:
        if doubts < _SENTENCES_CHECKED and _is_unfamiliar(sentence, inventory):
            doubts += 1
            text = "".join(cue.written for cue in sentence.cues)
            if other := other_language(text, inventory.language):
                doubts = _SENTENCES_CHECKED
                log.warning(
                    "the text seems to be in the language %r, but the voice speaks %r: choose a"
                    " voice that was built with --language %s",
                    other,
                    inventory.language.code,
                    other,
                )
        yield sentence


def _is_unfamiliar(sentence: Sentence, inventory: Inventory) -> bool:
    """Spare the identifier the sentences that are full of the voice's own function words."""
    words = [word.text for word in sentence.words]
    if len(words) < _FEWEST_WORDS or 4 * sum(w in inventory.word_classes for w in words) > len(
        words
    ):
        return False
    language = inventory.language
    return not language.word_classes or 4 * sum(map(language.knows, words)) <= 3 * len(words)
