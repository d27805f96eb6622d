"""SSML 1.1 to tokens. The text is read as plain text is; the markup adds to it."""

import re
from collections import deque
from collections.abc import Iterator

from voices.language.documents.gaps import PARAGRAPH_GAP
from voices.language.front_end import UserLexicon
from voices.language.ssml.parser import Break, Event, MarkName, Paragraph, ParsedSsml
from voices.language.text.cues import Cue, Mark
from voices.language.text.token import CUT, Token
from voices.language.utterance import Word

_ENCODING = re.compile(rb"""\s*<\?xml [^>]*?encoding *= *["']([\w.-]+)""")


def declared_encoding(data: bytes) -> str | None:
    """Return the encoding that a file's XML declaration names, if it has one.

    .NET writes UTF-8 files that declare UTF-16. A declaration that reads as ASCII is such a one.
    """
    match = _ENCODING.match(data[:1000])
    return match[1].decode() if match and b"16" not in match[1][-4:] else None


def scan_ssml(markup: str, user_lexicon: UserLexicon, usual_hertz: float) -> list[Token]:
    """Return the tokens of a whole document. `usual_hertz` is the pitch of the voice.

    >>> from voices.language.user_lexicon import read_lexicon
    >>> markup = '<speak><prosody rate="50%">Hi</prosody></speak>'
    >>> (token,) = scan_ssml(markup, read_lexicon(None), usual_hertz=200)
    >>> token.said.text, token.cue.style.speed
    ('hi', 0.5)
    """
    tokens: list[Token] = []
    waiting: list[Break | MarkName] = []  # since the last word
    last = None  # the index of that word in `tokens`
    new_paragraph = False
    for item in _in_order(ParsedSsml(markup, user_lexicon, usual_hertz), user_lexicon):
        if isinstance(item, Paragraph):
            new_paragraph = last is not None
            continue
        if not isinstance(item, Token):
            waiting.append(item)
            continue
        if isinstance(item.said, Word):
            if new_paragraph and _silence(waiting) is None:
                item = item._replace(cue=item.cue._replace(gap=PARAGRAPH_GAP))
            if waiting:
                item = _between(tokens, last, waiting, item)
            if last is not None and tokens[last].cue.voice != item.cue.voice:
                tokens.append(Token(CUT, Cue(item.cue.span, "")))  # a sentence has one voice
            waiting, last, new_paragraph = [], len(tokens), False
        tokens.append(item)
    if waiting and last is not None:
        said, cue = tokens[last]
        marks = cue.marks + _marks(waiting, after=True)
        silences = (cue.silences[0], _silence(waiting))
        tokens[last] = Token(said, cue._replace(marks=marks, silences=silences))
    return tokens


def _in_order(parsed: ParsedSsml, user_lexicon: UserLexicon) -> Iterator[Event]:
    """Scan the running text, and put the markup's own events in their places among its tokens."""
    events = deque(parsed.events)
    for said, cue in user_lexicon.language.scan(parsed.text, user_lexicon):
        while events and events[0][0] <= cue.span[0]:
            _, event = events.popleft()
            yield event
        yield Token(said, parsed.cue_in_markup(cue))
    yield from (event for _, event in events)


def _between(
    tokens: list[Token], last: int | None, waiting: list[Break | MarkName], following: Token
) -> Token:
    """Give half of the waiting silence to the last word, in place, and return the following one.

    That gets the other half, and the marks. A break ends a phrase, and one of 0 s undoes a comma.
    """
    silence = _silence(waiting)
    if silence is not None and last is not None:
        silence /= 2
        said, cue = tokens[last]
        tokens[last] = Token(said, cue._replace(silences=(cue.silences[0], silence)))
        if silence:
            tokens.append(Token(",", Cue(cue.span, "")))
        else:
            tokens[last:] = [t._replace(said="") if t.said == "," else t for t in tokens[last:]]
    cue = following.cue._replace(silences=(silence, None), marks=_marks(waiting, after=False))
    return Token(following.said, cue)


def _silence(waiting: list[Break | MarkName]) -> float | None:
    breaks = [event for event in waiting if isinstance(event, Break)]
    return sum(breaks) if breaks else None


def _marks(waiting: list[Break | MarkName], *, after: bool) -> tuple[Mark, ...]:
    """Time the marks among some breaks: `after` a word's end, or else back from its start."""
    marks, seconds = [], 0 if after else -(_silence(waiting) or 0)
    for event in waiting:
        if isinstance(event, Break):
            seconds += event
        else:
            marks.append(Mark(str(event), after, seconds))
    return tuple(marks)
