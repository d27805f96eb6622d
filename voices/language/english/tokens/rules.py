"""What a rule is, and what rules may ask about the text around their match."""

import re
from collections.abc import Callable, Iterable

Match = re.Match[str]
#: Gives the words for a match, or None if the rule does not apply after all. Among the words, a
#: capital letter stands for the letter's name, and , . ? ! for a break.
Expansion = Callable[[Match], str | None]

#: Takes in an abbreviation's full stop if the sentence plainly goes on. Otherwise it ends both.
GOES_ON = r"(?:\.(?=[,;:)]|\s*[a-z\d(&–—-]))?"
_REACH = 40  # characters; a bounded view keeps reading linear


class Rules(list[tuple[re.Pattern[str], Expansion]]):
    """A list of rules that is also the decorator which adds to it."""

    def __call__(self, pattern: str) -> Callable[[Expansion], Expansion]:
        def add(expansion: Expansion) -> Expansion:
            self.append((re.compile(pattern), expansion))
            return expansion

        return add

    def say(self, pattern: str, words: str) -> None:
        self(pattern)(lambda _: words)


def before(match: Match) -> str:
    return match.string[max(match.start() - _REACH, 0) : match.start()]


def after(match: Match) -> str:
    return match.string[match.end() : match.end() + _REACH]


def word_before(match: Match) -> str:
    """Return the word that only blanks part from the match, if there is one."""
    found = re.match(r"\s+(\w+)", before(match)[::-1])
    return found[1][::-1] if found else ""


def word_after(match: Match) -> str:
    found = re.match(r"\s+(\w+)", after(match))
    return found[1] if found else ""


def any_of(choices: Iterable[str]) -> str:
    """Return a pattern for any of some strings, trying the longest first."""
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


def table(text: str) -> dict[str, str]:
    """Read "key = value" pairs that commas part; several keys may share a value."""
    pairs = (entry.split(" = ") for entry in text.split(","))
    return {key: value.strip() for keys, value in pairs for key in keys.split()}
