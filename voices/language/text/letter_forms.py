"""Ligatures and styled letters, which are read as the plain letters that they stand for."""

import re
import unicodedata

_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ"
_WHITE_ON_BLACK = "\U0001f150-\U0001f169\U0001f170-\U0001f189"
# Unicode itself gives the plain forms of these.
_COMPATIBLE = (
    "ĲĳǄ-ǌ\ufb00-\ufb17"  # ligatures
    "\ufb50-\ufd3d\ufd50-\ufdfb\ufe70-\ufefc"  # Arabic's joined shapes, as PDFs have them
    "０-９Ａ-Ｚａ-ｚ"  # full width
    "\U0001d400-\U0001d7ffℊ-ℎℐ-ℒℛℜℨℬℭℯ-ℱℳℴ"  # mathematical bold, italic, script and so on
    "Ⓐ-ⓩ\U0001f130-\U0001f149"  # in circles and squares
    "\u2f00-\u2fd5\uf900-\ufad9"  # second codes for Chinese characters
)
_HALF_WIDTH_KANA = "\uff66-\uff9f"
# Small capitals are also letters of the IPA and of some alphabets, so a whole word must be in them.
# Those that fonts lack are written with a look-alike.
_AMONG_SMALL_CAPITALS = "fqsxǫғß-ÿ"
_LOOK_ALIKES = {"ǫ": "q", "ғ": "f"}

#: A text with none of these has nothing that is `STYLED`.
SIGN = f"[{_SMALL_CAPITALS}{_WHITE_ON_BLACK}{_COMPATIBLE}{_HALF_WIDTH_KANA}]"
STYLED = (
    rf"(?<!\w)[A-Z]?[{_AMONG_SMALL_CAPITALS}]{{0,4}}[{_SMALL_CAPITALS}]"
    rf"[{_SMALL_CAPITALS}{_AMONG_SMALL_CAPITALS}]{{0,60}}(?!\w)"
    rf"|[{_WHITE_ON_BLACK}{_COMPATIBLE}]\ufe0f?|[{_HALF_WIDTH_KANA}][ﾞﾟ]?"
)


def plain(styled: str) -> str:
    """
    >>> [plain(styled) for styled in ("ﬁ", "𝐟", "ʙɪɢ", "🅾")]
    ['fi', 'f', 'big', 'O']
    """
    return "".join(map(_plain_letter, unicodedata.normalize("NFKC", styled.rstrip("\ufe0f"))))


def _plain_letter(letter: str) -> str:
    """The Unicode name of a small capital, or of a white letter on black, ends in its letter."""
    if letter in _SMALL_CAPITALS:
        return unicodedata.name(letter)[-1].lower()
    if re.match(f"[{_WHITE_ON_BLACK}]", letter):
        return unicodedata.name(letter)[-1]
    return _LOOK_ALIKES.get(letter, letter)
