"""The words of a text that the dictionary lacks, as a lexicon for the user to correct."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy

from voices.language.english import lexicon, respelling
from voices.language.front_end import Language, UserLexicon
from voices.language.text.token import Token
from voices.language.utterance import Pronunciation, Word

Scan = Callable[[str, UserLexicon], Iterable[Token]]


def guessed_lexicon(texts: list[str], scan: Scan, user_lexicon: UserLexicon) -> list[str]:
    """Return a line for each guessed word, with its count, commonest first.

    As they are, the lines change nothing. One that would, as an entry for "taf" would change a TAF
    that is spelled out, is made a comment.
    """
    language = user_lexicon.language
    counts: Counter[str] = Counter()
    in_lower_case = set()
    for said, cue in (token for text in texts for token in scan(text, user_lexicon)):
        if isinstance(said, Word) and not said.fixed:
            word = said.text.removesuffix("'s")
            if lexicon.is_guessed(word):
                counts[word] += 1
                if word in language.spelling(cue.written):
                    in_lower_case.add(word)
    unsafe = _changing_the_reading(set(counts), texts, scan, user_lexicon)
    lines = []
    for word, count in counts.most_common():
        entry = _entry(word if word in in_lower_case else word.capitalize(), language)
        line = f"{entry}\t# {count}"
        lines.append(f"# {line}; an entry would change other words too" if word in unsafe else line)
    return lines


def _entry(written: str, language: Language) -> str:
    """Respell the guess, unless that would be taken for something else, as OW is for ARPAbet."""
    phones = lexicon.pronunciations(written.lower())[0]
    respelled = f"{written}\t{respelling.write(language.syllables(phones))}"
    with suppress(ValueError):
        if language.entry(respelled).phones == phones:
            return respelled
    return f"{written}\t{' '.join(phones)}"


def _changing_the_reading(
    words: set[str], texts: list[str], scan: Scan, user_lexicon: UserLexicon
) -> set[str]:
    """Find the words whose entries would change what is heard, by trying them."""
    before, safe = _heard(texts, scan, user_lexicon), set(words)
    while safe:
        trial = copy(user_lexicon)
        trial.update({word: lexicon.pronunciations(word)[0] for word in safe})
        after = _heard(texts, scan, trial)
        changed = (
            said
            for place in after
            if _sounds(after[place]) != _sounds(before.get(place, []))
            for said in after[place]
        )
        # What changed may be another form of an entry: "zorbies" of "zorby".
        starts = {
            said.text[:end] + last
            for said in changed
            if isinstance(said, Word) and said.fixed
            for end in range(1, len(said.text) + 1)
            for last in ("", "e", "y")
        }
        if not starts & safe:
            break
        safe -= starts
    return words - safe


def _heard(
    texts: list[str], scan: Scan, user_lexicon: UserLexicon
) -> dict[tuple[int, ...], list[Word | str]]:
    """Return what is said for each span of each text."""
    heard: dict[tuple[int, ...], list[Word | str]] = defaultdict(list)
    for number, text in enumerate(texts):
        for said, cue in scan(text, user_lexicon):
            heard[number, *cue.span].append(said)
    return heard


def _sounds(said: list[Word | str]) -> list[Pronunciation | str]:
    return [item.phones if isinstance(item, Word) else item for item in said]
