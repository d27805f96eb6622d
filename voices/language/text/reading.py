"""Tokens to sentences of pronounced words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from costs.common.errors import UniselError, log
from voices.language.front_end import Language
from voices.language.languages import ENGLISH, find_language
from voices.language.text.cues import Cue, Style
from voices.language.text.token import CUT, SENTENCE_ENDS, Token, Unspoken
from voices.language.user_lexicon import LexiconSource, read_lexicon
from voices.language.utterance import Word

#: A sentence is spoken whole. So that memory stays flat, it is broken off after this many words,
#: or this many phones, or this many seconds of SSML's breaks.
LONGEST_SENTENCE = 60
MOST_PHONES = 600
MOST_SILENCE = 30
_PHONE_SECONDS = 0.1  # roughly
_MOST_NAMED = 10  # words in a warning
_LONGEST_NAMED = 30  # characters of each
_MOST_WRITTEN = 2000  # characters of the text that one word keeps for subtitles
_MOST_WARNINGS = 20


class NothingToSay(UniselError):
    """The text has no word that the language can say."""


class Sentence(NamedTuple):
    words: list[Word]
    cues: list[Cue]  # one for each word

    @property
    def rough_seconds(self) -> float:
        """About how long it will take to say."""
        return sum(
            len(word.phones) * _PHONE_SECONDS / cue.style.speed + cue.set_silence
            for word, cue in zip(self.words, self.cues, strict=True)
        )


def read(
    text: str, user_lexicon: LexiconSource = None, language: str | Language = ENGLISH
) -> Iterator[list[Word]]:
    """Yield each sentence of `text`. The last word of every phrase has its punctuation.

    >>> [(word.text, word.punctuation) for word in next(read("Yes, 21!"))]
    [('yes', ','), ('twenty', ''), ('one', '!')]
    """
    lexicon = read_lexicon(user_lexicon, language := find_language(language))
    return (sentence.words for sentence in sentences(language.scan(text, lexicon), language))


def words_of(
    text: str, user_lexicon: LexiconSource = None, language: str | Language = ENGLISH
) -> list[Word]:
    """Return all the words of `text`, with their phones.

    >>> [word.phones for word in words_of("Hi, Nguyen", {"Nguyen": "W IH1 N"})]
    [('HH', 'AY1'), ('W', 'IH1', 'N')]
    """
    return [word for sentence in read(text, user_lexicon, language) for word in sentence]


def sentences(
    tokens: Iterable[Token], language: str | Language = ENGLISH, *, required: bool = False
) -> Iterator[Sentence]:
    """Yield each sentence as soon as its last token has come. If `required`, there must be one."""
    language = find_language(language)
    words: list[Word] = []
    cues: list[Cue] = []
    unspoken: list[str] = []
    written = ""  # the text since the last word or mark
    phones, silence = 0, 0.0  # in the sentence so far
    for said, cue in tokens:
        written = (written + cue.written)[-_MOST_WRITTEN:]
        if isinstance(said, Word):
            words.append(said)
            cues.append(cue if written == cue.written else cue._replace(written=written))
            written, required = "", False
            phones, silence = phones + len(said.phones), silence + cue.set_silence
            while len(words) > 1 and (
                len(words) > LONGEST_SENTENCE or phones > MOST_PHONES or silence > MOST_SILENCE
            ):
                # Too long: give it up to its last comma, or else all but this word.
                phrase_ends = [i + 1 for i, word in enumerate(words[:-1]) if word.punctuation]
                cut = max(phrase_ends, default=len(words) - 1)
                yield _ended(words[:cut], cues[:cut], ",", language)
                del words[:cut], cues[:cut]
                phones = sum(len(word.phones) for word in words)
                silence = sum(cue.set_silence for cue in cues)
        elif isinstance(said, Unspoken):
            _note(said, unspoken)
        elif said == CUT and words:
            yield _ended(words, cues, words[-1].punctuation or ",", language)
            words, cues, phones, silence = [], [], 0, 0
        elif said and words:  # punctuation
            cues[-1] = cues[-1]._replace(written=(cues[-1].written + written)[:_MOST_WRITTEN])
            words[-1], written = words[-1]._replace(punctuation=said), ""
            if said in SENTENCE_ENDS:
                yield _ended(words, cues, said, language)
                words, cues, phones, silence = [], [], 0, 0
    if words:
        cues[-1] = cues[-1]._replace(written=cues[-1].written + written)
        yield _ended(words, cues, ".", language)
    if required:
        raise _nothing_to_say("the text", unspoken, language)
    if unspoken:
        log.warning("cannot say, and so left out: %s", _listed(unspoken))


def require_words(
    tokens: Iterable[Token], source: str = "the text", language: str | Language = ENGLISH
) -> None:
    """Raise `NothingToSay` if there is no word. Its message calls the text `source`."""
    unspoken: list[str] = []
    for said, _ in tokens:
        if isinstance(said, Word):
            return
        if isinstance(said, Unspoken):
            _note(said, unspoken)
    raise _nothing_to_say(source, unspoken, find_language(language))


def _nothing_to_say(source: str, unspoken: list[str], language: Language) -> NothingToSay:
    only = f", only {_listed(unspoken)}" if unspoken else ""
    lacking = f"{language.name} words or numbers"
    return NothingToSay(f"there is nothing to say: {source} has no {lacking}{only}")


def _note(word: str, unspoken: list[str]) -> None:
    if len(unspoken) <= _MOST_NAMED and word[:_LONGEST_NAMED] not in unspoken:
        unspoken.append(word[:_LONGEST_NAMED])


def _listed(unspoken: list[str]) -> str:
    named = ", ".join(unspoken[:_MOST_NAMED])
    return f"{named} and more" if len(unspoken) > _MOST_NAMED else named


def _ended(words: list[Word], cues: list[Cue], punctuation: str, language: Language) -> Sentence:
    words[-1] = words[-1]._replace(punctuation=punctuation)
    return Sentence(language.in_context(words, [cue.written for cue in cues]), cues)


def restyled(sentences: Iterable[Sentence], speed: float, pitch: float) -> Iterator[Sentence]:
    """Multiply each word's speed by `speed` and add `pitch` semitones, within the limits."""
    warned: set[str] = set()
    for sentence in sentences:
        styles = {}
        for own in dict.fromkeys(cue.style for cue in sentence.cues):
            wanted = Style(own.speed * speed, own.pitch + pitch, own.gain)
            styles[own] = wanted.within_limits()
            for excess in wanted.excesses():
                if excess not in warned and len(warned) < _MOST_WARNINGS:
                    log.warning("SSML: with the overall speed and pitch on top, %s", excess)
                    warned.add(excess)
        yield sentence._replace(cues=[c._replace(style=styles[c.style]) for c in sentence.cues])
