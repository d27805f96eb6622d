"""The shape of a sentence beyond its punctuation: which questions rise, and where to breathe."""

from collections.abc import Sequence

from voices.language.english import word_classes as wc
from voices.language.english.tables import listed
from voices.language.utterance import Word

_QUESTION_WORDS = listed("who whom whose what when where which why how")
_AUXILIARIES = listed(
    "am is are was were do does did have has had can could will would shall should may might must"
    " isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't couldn't won't"
    " wouldn't shouldn't mustn't ain't"
)
_SUBJECTS = listed(
    "i you he she it we they i'm you're he's she's it's we're they're i've you've we've they've"
    " i'll you'll he'll she'll we'll they'll"
)
_DETERMINERS = listed("the a an this that these those my your his her our their")
_PREPOSITIONS = listed(
    "about after at before by during for from in into of on over since through to under until with"
)
# What may stand before the word that makes a question: "so what", "at what time".
_LEAD_INS = _PREPOSITIONS | listed(
    "and but or so then now well oh ok okay yet just exactly hey um please also anyway"
)

_LONG_PHRASE = 16  # words; a shorter one is said in a breath
_TOO_LONG = 20  # words; this is broken even where no clause starts
_SHORTEST_PART = 5  # words
# How surely a word starts a new part of a sentence.
_OPENERS = {
    **dict.fromkeys(listed("because although whereas unless but"), 4),
    **dict.fromkeys(listed("while whenever wherever which when where if until whether"), 3),
    **dict.fromkeys(listed("who whose without despite including"), 2),
}
_OPENERS_BEFORE_A_SUBJECT = {
    **dict.fromkeys(listed("and or so yet"), 4),
    **dict.fromkeys(listed("after before since though once"), 3),
    **dict.fromkeys(listed("that as"), 2),
}
# These belong with an opener that follows: "even if", "in which", "and when".
_BOUND_TO_AN_OPENER = _PREPOSITIONS | listed(
    "and or but so even only just as not except especially now such long soon shortly right ever"
    " all some many most none both each"
)
_AMOUNTS = listed("dollars hours minutes twenty thirty forty fifty sixty seventy eighty ninety")
_NEVER_LAST = _AUXILIARIES | _DETERMINERS | listed("i we they he she nothing anything be been")


def rises(question: Sequence[Word]) -> bool:
    """Does this question rise? One that asks for a yes or a no does, and a wh-question falls.

    The last phrase that is shaped like a question decides: "When you get home, can you call me?"
    """
    for phrase in reversed(_phrases(question)):
        words = [question[i].text for i in phrase]
        while len(words) > 1 and words[0] in _LEAD_INS:
            del words[0]
        first, second = [*words, ""][:2]
        if phrase[0] and words[-2:] in (["you", "think"], ["you", "suppose"]):
            continue  # "What is it, do you think?"
        if first in _AUXILIARIES:
            return True
        if first.partition("'")[0] in _QUESTION_WORDS:
            # "When you get home" and "which is red" only add to another phrase.
            adds = second in _SUBJECTS | _DETERMINERS and first in ("when", "where")
            relative = first in ("who", "whom", "whose", "which") and _asked(question[: phrase[0]])
            if not (adds or relative):
                return False
    return True


def with_breaks(sentence: list[Word]) -> list[Word]:
    """Put a comma where a long phrase falls into clauses. A wrong pause is worse than none."""
    if len(sentence) < _LONG_PHRASE:
        return sentence
    broken, words = list(sentence), [word.text for word in sentence]
    phrases = _phrases(sentence)
    while phrases:
        phrase = phrases.pop()
        if len(phrase) >= _LONG_PHRASE and (cut := _best_cut(words, phrase)):
            broken[cut - 1] = broken[cut - 1]._replace(punctuation=",")
            phrases += [range(phrase.start, cut), range(cut, phrase.stop)]
    return broken


def _phrases(sentence: Sequence[Word]) -> list[range]:
    ends = [i + 1 for i, word in enumerate(sentence[:-1]) if word.punctuation]
    return [range(a, b) for a, b in zip([0, *ends], [*ends, len(sentence)], strict=True)]


def _asked(earlier: Sequence[Word]) -> bool:
    return bool(earlier) and earlier[0].text in _AUXILIARIES


def _best_cut(words: list[str], phrase: range) -> int | None:
    """Return the word that most surely starts a clause; of equals, the one nearest the middle."""
    middle = (phrase.start + phrase.stop) / 2
    cuts = []
    for at in range(phrase.start + _SHORTEST_PART, phrase.stop - _SHORTEST_PART + 1):
        strength = _strength(words, at)
        if not strength and len(phrase) >= _TOO_LONG:
            strength = _weak_strength(*words[at - 1 : at + 2])
        if strength:
            cut = at
            while words[cut - 1] in _BOUND_TO_AN_OPENER and cut > at - 2:
                cut -= 1
            if words[cut - 1] not in _NEVER_LAST:
                cuts.append((strength - 4 * abs(cut - middle) / len(phrase), cut))
    return max(cuts)[1] if cuts else None


def _strength(words: list[str], at: int) -> float:
    if words[at + 1] in _SUBJECTS and words[at] in _OPENERS_BEFORE_A_SUBJECT:
        return _OPENERS_BEFORE_A_SUBJECT[words[at]]
    return _OPENERS.get(words[at], 0)


def _weak_strength(previous: str, word: str, following: str) -> float:
    """Score a break that starts no clause: after a noun, before "and left" or "in the house"."""
    before, after = wc.classes(previous)[:1], wc.classes(following)[:1]
    if before not in (wc.NOUN, wc.PLURAL, "") or previous in _AMOUNTS:  # a name has no class
        return 0
    starts_a_verb = after == wc.PAST or following in _AUXILIARIES
    if word in ("and", "or", "that") and (starts_a_verb or following in _DETERMINERS):
        return 1.5
    if word == "to":
        return 1 if after == wc.VERB else 0
    if word != "of" and wc.classes(word) == "preposition":
        return 1 if following in _DETERMINERS else 0.5
    return 0.5 if word in _AUXILIARIES else 0  # after a long subject
