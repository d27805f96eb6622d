"""Telling when a text is plainly in another language than the one that it is read as."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from costs.common.errors import log
from voices.language.codes import for_py3langid
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import how_to_get_a_voice
from voices.language.text.reading import Sentence

_FEWEST_LETTERS = 15
_MOST_CHARACTERS = 5000
# How much likelier the other language must be: in log likelihood, in all and for each character.
_MARGIN, _MARGIN_A_CHARACTER = 25, 0.5
_RUN = 3  # after so many unfamiliar sentences in a row, the identifier is asked
_MOST_DOUBTS = 3  # times that it is asked about one text
_FEWEST_WORDS = 3  # a shorter sentence shows nothing
_CHINESE = ("zh", "yue", "wuu")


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
    if (own := for_py3langid(language.code)) not in scores:
        return None
    if own in _CHINESE:  # short texts in these are written alike
        scores[own] = max(scores.get(code, scores[own]) for code in _CHINESE)
    likeliest = max(scores, key=scores.__getitem__)
    margin = max(_MARGIN, _MARGIN_A_CHARACTER * len(text))
    return likeliest if scores[likeliest] - scores[own] > margin else None


def warning_of_other_languages(
    read: Iterable[Sentence], inventory: Inventory, *, is_whole: bool
) -> Iterator[Sentence]:
    """Pass sentences on, and warn once if they are in another language than the voice's.

    Only a run of unfamiliar sentences is doubted, since a title or a list of names is unfamiliar
    too. At the text's start one is enough. But if the text `is_whole`, reading ahead delays no
    speech, and so a familiar second sentence can clear the first.
    """
    read, run, doubts = iter(read), _RUN - 1, 0
    start = list(islice(read, 1))
    if is_whole and start and _is_unfamiliar(start[0], inventory):
        start += islice(read, 1)
        if len(start[-1].words) >= _FEWEST_WORDS and not _is_unfamiliar(start[-1], inventory):
            run = 0
    for sentence in chain(start, read):
        if len(sentence.words) >= _FEWEST_WORDS and doubts < _MOST_DOUBTS:
            run = run + 1 if _is_unfamiliar(sentence, inventory) else 0
            if run >= _RUN:
                doubts = _MOST_DOUBTS if _warns(sentence, inventory.language) else doubts + 1
        yield sentence


def _warns(sentence: Sentence, language: Language) -> bool:
    if other := other_language("".join(cue.written for cue in sentence.cues), language):
        log.warning(
            "the text seems to be in the language %r, but the voice speaks %r: choose another with"
            " --voice. %s",
            other,
            language.code,
            how_to_get_a_voice(other),
        )
    return bool(other)


def _is_unfamiliar(sentence: Sentence, inventory: Inventory) -> bool:
    """Test cheaply for few function words and, if the language has a dictionary, unknown words."""
    words = [word.text for word in sentence.words]
    if 4 * sum(word in inventory.word_classes for word in words) > len(words):
        return False
    language = inventory.language
    return not language.word_classes or 4 * sum(map(language.knows, words)) <= 3 * len(words)
