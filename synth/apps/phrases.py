"""Cutting a sentence in two, so that its start can be heard before the rest is made."""

from voices.language.front_end import Language
from voices.language.text.reading import Sentence

# Each of the two parts gets half of the silence between them. These are in seconds.
_HALF_PAUSE = 0.1  # as at a comma; the usual silence around a sentence would be too long
_HALF_HITCH = 0.02  # for a cut where no speaker would pause


def split_at_first_pause(
    sentence: Sentence, language: Language, most_words: int | None = None
) -> list[Sentence]:
    """Return two parts, or the sentence alone if it has no pause.

    Sounds on the two sides of a pause do not touch, so the parts sound much as the whole would. If
    there is no pause within `most_words`, the cut is made after that many.
    """
    words, cues = language.with_breaks(list(sentence.words)), list(sentence.cues)
    if words[-1].punctuation == "?" and words[-1].rises is None:
        words[-1] = words[-1]._replace(rises=language.rises(words))
    cut = next(i + 1 for i, word in enumerate(words) if word.punctuation)
    half = _HALF_PAUSE
    if most_words and cut > most_words:
        cut, half = most_words, _HALF_HITCH
        words[cut - 1] = words[cut - 1]._replace(punctuation=",")
    if cut == len(words):
        return [sentence]
    half /= cues[cut].style.speed
    (opening, before), (after, closing) = cues[cut - 1].silences, cues[cut].silences
    cues[cut - 1] = cues[cut - 1]._replace(silences=(opening, half if before is None else before))
    cues[cut] = cues[cut]._replace(silences=(half if after is None else after, closing))
    return [Sentence(words[:cut], cues[:cut]), Sentence(words[cut:], cues[cut:])]
