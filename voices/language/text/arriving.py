"""Scanning text that is still arriving, so that a sentence is spoken before the next is known."""

import re
import time
from collections.abc import Iterable, Iterator

from voices.language.front_end import UserLexicon
from voices.language.text.clauses import MARKS
from voices.language.text.cues import Cue
from voices.language.text.scripts import GREEK
from voices.language.text.token import CUT, SENTENCE_ENDS, Token
from voices.language.utterance import Word

_LOOK_BACK, _LOOK_AHEAD = 300, 2500  # characters; no rule sees further
_LONG_WAIT = 2 * _LOOK_AHEAD  # characters; so many are scanned even if no sentence has ended
# Text with none of these cannot hold a sentence's end, or a clause's, and need not be scanned yet.
_END = re.compile(rf"[{MARKS['.']}{MARKS['?']}{MARKS['!']}\n\r\f\u2029]|[{GREEK}];")
_CLAUSE_END = re.compile(rf"[{re.escape(MARKS[','])}]| -")
_LIKELY_NEXT = " Smith "  # stands in for the next word in a lull, so "Dr." ends no sentence
_PATIENCE = 0.05  # seconds that a listener is left in silence for the rest of a sentence
_WORD_SECONDS = 0.2  # less than a word takes to say, so that the next clause is not late


def scan_pieces(pieces: Iterable[str], user_lexicon: UserLexicon) -> Iterator[Token]:
    """Yield the tokens of text that comes in any pieces. An empty piece stands for a lull.

    A sentence is given once a whole word follows it, or else in a lull. If the text comes so slowly
    that a listener would have nothing to hear, a clause is given without the rest of its sentence.
    """
    # `text` starts at `offset` in the whole, and its tokens up to `position` have been given.
    text, position, offset = "", 0, 0
    overdue = _LONG_WAIT  # so many waiting characters force a scan
    in_hand = 0.0  # seconds of speech that the listener has; below 0, how long they have waited
    for piece, waited in _timed(pieces):
        in_hand -= waited
        if not text[position:].strip():  # there was nothing to wait for
            in_hand = max(in_hand, 0)
        text += piece
        waiting = len(text) - position
        hurry = in_hand < -_PATIENCE and waiting < _LONG_WAIT
        hurry = hurry and bool(_CLAUSE_END.search(text, position))
        may_wait = piece and waiting > _LONG_WAIT  # a scan of so much has just found no end
        may_wait = may_wait or not (hurry or _END.search(text, position))
        if may_wait and waiting < overdue:
            continue
        for token in _settled(text, position, offset, user_lexicon, lull=not piece, hurry=hurry):
            yield token
            position = token.cue.span[1] - offset
            in_hand = max(in_hand, 0) + _WORD_SECONDS * isinstance(token.said, Word)
        # Doubling keeps the work linear, even if one endless word is scanned again and again.
        overdue = max(2 * (len(text) - position), _LONG_WAIT)
        dropped = max(position - _LOOK_BACK, 0)
        text, position, offset = text[dropped:], position - dropped, offset + dropped
    yield from user_lexicon.language.scan(text, user_lexicon, position, offset)


def _timed(pieces: Iterable[str]) -> Iterator[tuple[str, float]]:
    """Yield each piece with the seconds that it took to come, once it was asked for."""
    asked = time.monotonic()
    for piece in pieces:
        yield piece, time.monotonic() - asked
        asked = time.monotonic()


def _settled(
    text: str, position: int, offset: int, user_lexicon: UserLexicon, *, lull: bool, hurry: bool
) -> list[Token]:
    """Return the tokens that more text is not expected to change.

    They end with a sentence. In a `hurry`, if none has ended, they end with a clause.
    """
    known = offset + len(text)
    if lull and text[-2:-1].isdigit() and text.endswith((".", ",", ":")):  # as in 3.14 and 1,000
        lull = False
    if lull:
        text += _LIKELY_NEXT.lstrip() if text[-1].isspace() else _LIKELY_NEXT
    whole = offset + max(map(text.rfind, " \n\t"))  # words up to here are whole
    tokens = list(user_lexicon.language.scan(text, user_lexicon, position, offset))

    def up_to_last(marks: tuple[str, ...]) -> list[Token]:
        """Stop at the last mark that a whole word follows, or `_LOOK_AHEAD` before the end."""
        limit = marked = known - _LOOK_AHEAD
        for said, cue in tokens:
            if said in marks and cue.span[1] <= known:
                marked = cue.span[1]
            elif isinstance(said, Word) and cue.span[1] <= whole:
                limit = max(limit, marked)
        return [token for token in tokens if token.cue.span[1] <= limit]

    if (sentences := up_to_last(SENTENCE_ENDS)) or not hurry:
        return sentences
    if not (clauses := up_to_last((",",))):
        return []
    end = clauses[-1].cue.span[1]
    return [*clauses, Token(CUT, Cue((end, end), ""))]
