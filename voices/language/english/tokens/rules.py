"""What a rule is, and what rules may ask about the text around their match."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property

Match = re.Match[str]
#: Gives the words for a match, or None if the rule does not apply after all. Among the words, a
#: capital letter stands for the letter's name, and , . ? ! for a break.
Expansion = Callable[[Match], str | None]

#: Takes in an abbreviation's full stop if the sentence plainly goes on. Otherwise it ends both.
GOES_ON = r"(?:\.(?=[,;:)]|\s*[a-z\d(&–—-]))?"
_REACH = 40  # characters; a bounded view keeps reading linear


class Start(Enum):
    """What a rule may start with, where that cannot be listed."""

    DIGIT = auto()
    CAPITALS = auto()  # a run of them
    LETTER = auto()  # of any word; such a rule is not tried on a plain word between spaces


#: What a rule's match may start with, so that other places need not try it. Of each text, only
#: the `HEAD` counts. A single string stands for each of its characters.
Starts = Start | Iterable[str | Start]
#: The head of a place in the text, by which its rules are found: a run of a-z, or one character.
HEAD = re.compile(r"[A-Za-z]{1,30}|.", re.DOTALL)


@dataclass
class Rule:
    heads: frozenset[str | Start]  # in lower case
    source: str
    expansion: Expansion

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)  # on first use: a short text needs few of the rules


class Rules(list[Rule]):
    """A list of rules that is also the decorator which adds to it."""

    def __call__(self, starts: Starts, pattern: str) -> Callable[[Expansion], Expansion]:
        def add(expansion: Expansion) -> Expansion:
            heads = map(_head, [starts] if isinstance(starts, Start) else starts)
            self.append(Rule(frozenset(heads), pattern, expansion))
            return expansion

        return add

    def say(self, starts: Starts, pattern: str, words: str) -> None:
        self(starts, pattern)(lambda _: words)


def _head(start: str | Start) -> str | Start:
    return start if isinstance(start, Start) else HEAD.findall(start)[0].lower()


def before(match: Match) -> str:
    return match.string[max(match.start() - _REACH, 0) : match.start()]


def after(match: Match) -> str:
    return match.string[match.end() : match.end() + _REACH]


def preceded(match: Match, pattern: str) -> Match | None:
    """Match a pattern against the text that ends where the match starts."""
    return _at_the_end(pattern).search(before(match))


@cache
def _at_the_end(pattern: str) -> re.Pattern[str]:
    flags = re.IGNORECASE if pattern.startswith("(?i)") else re.NOFLAG
    return re.compile(rf"(?:{pattern.removeprefix('(?i)')})\Z", flags)


def word_before(match: Match) -> str:
    """Return the word that only blanks part from the match, if there is one."""
    found = re.match(r"\s+(\w+)", before(match)[::-1])
    return found[1][::-1] if found else ""


def follows(match: Match, words: Container[str]) -> bool:
    """Is the word before the match one of these lower-case words?"""
    return word_before(match).lower() in words


def word_after(match: Match) -> str:
    found = re.match(r"\s+(\w+)", after(match))
    return found[1] if found else ""
