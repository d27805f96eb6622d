"""Scanning text that is still arriving, so that a sentence is spoken before the next is known."""

import re
from collections.abc import Iterable, Iterator

from voices.language.token import SENTENCE_ENDS, Token
from voices.language.user_lexicon import UserLexicon
from voices.language.utterance import Word

_LOOK_BACK, _LOOK_AHEAD = 300, 2500  # characters; no rule sees further
_LONG_WAIT = 2 * _LOOK_AHEAD
_END = re.compile(r"[.?!。？！\n\r\f\u2029]")  # without one of these, no sentence has ended
_LIKELY_NEXT = " Smith "  # after which "Dr." ends no sentence


def scan_pieces(pieces: Iterable[str], user_lexicon: UserLexicon) -> Iterator[Token]:
    """Yield the tokens of text that comes in any pieces. An empty piece stands for a lull.

    A sentence is given once a whole word follows it, or else in a lull.
    """
    text, position, offset, overdue = "", 0, 0, _LONG_WAIT
    for piece in pieces:
        text += piece
        waiting = len(text) - position
        if waiting < overdue and (
            (waiting > _LONG_WAIT and piece) or not _END.search(text, position)
        ):
            continue
        for token in _settled(text, position, offset, user_lexicon, lull=not piece):
            yield token
            position = token.cue.span[1] - offset
        overdue = max(2 * (len(text) - position), _LONG_WAIT)  # keeps an endless word linear
        dropped = max(position - _LOOK_BACK, 0)
        text, position, offset = text[dropped:], position - dropped, offset + dropped
    yield from user_lexicon.language.scan(text, user_lexicon, position, offset)


def _settled(
    text: str, position: int, offset: int, user_lexicon: UserLexicon, *, lull: bool
) -> list[Token]:
    """Return the tokens that more text is not expected to change."""
    known = offset + len(text)
    if lull and text[-2:-1].isdigit() and text.endswith("."):  # as in 3.14
        lull = False
    if lull:
        text += _LIKELY_NEXT.lstrip() if text[-1].isspace() else _LIKELY_NEXT
    whole = offset + max(map(text.rfind, " \n\t"))  # words up to here are whole
    tokens = list(user_lexicon.language.scan(text, user_lexicon, position, offset))
    limit = sentence_end = known - _LOOK_AHEAD
    for said, cue in tokens:
        if said in SENTENCE_ENDS and cue.span[1] <= known:
            sentence_end = cue.span[1]
        elif isinstance(said, Word) and cue.span[1] <= whole:
            limit = max(limit, sentence_end)
    return [token for token in tokens if token.cue.span[1] <= limit]
