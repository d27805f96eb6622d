"""Ranges of characters, to go between the brackets of a pattern."""

HAN = "々-〇\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
#: Scripts that have no blanks between words.
UNSPACED = f"{HAN}\u3041-\u30ff"
HANGUL = "가-힣"
CYRILLIC = "\u0400-\u052f"
GREEK = "\u0370-\u03ff\u1f00-\u1fff"
#: What people write for a minus, besides U+2212 itself.
HYPHENS = r"\-‐‑‒–﹣－"
