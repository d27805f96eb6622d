"""What eSpeak NG cannot read, by base code. This was measured with version 1.51."""

from voices.language.codes import base_code

#: Languages that are refused, and why.
UNREADABLE = {
    "chr": "Cherokee: it says nothing for the syllabary",
    "he": "Hebrew: it leaves out most vowels, and spells a word that has vowel points",
    "kok": "Konkani: it says the name of each vowel sign in place of its sound",
    "my": "Burmese: it loses most vowels and tones",
    "shn": "Shan: it loses most tones and many vowels",
    "th": "Thai: it loses the vowels and tones, or says consonants for them",
}
#: Languages that it reads, but not in the Chinese characters that they are mostly written in.
WITHOUT_HAN = {
    "ja": "eSpeak NG cannot read kanji, and so reads Japanese only in kana: write the text in kana,"
    " or give the kanji their readings as ruby in HTML or EPUB",
    "hak": "eSpeak NG cannot read Hakka in Chinese characters: write the text in Pha̍k-fa-sṳ",
}
#: The largest number that it reads well from digits. Past that, it says another or miscounts.
USUAL_LARGEST_NUMBER = 999_999_999
LARGEST_NUMBERS = {
    **dict.fromkeys(["be", "ja", "lb", "ne", "qu", "quc", "uk"], -1),
    **dict.fromkeys(["haw", "ht", "nci"], 29),
    "vi": 999,
    **dict.fromkeys(["cs", "gn", "ru", "sl", "sw"], 999_999),
}


def refusal(code: str) -> str | None:
    """Say why a language cannot be read at all, and what to do; or return None."""
    if not (cause := UNREADABLE.get(base := base_code(code))):
        return None
    return (
        f"eSpeak NG cannot read {cause}. Try --language letters:{base}, which learns each letter's"
        " sound from a corpus, or install a front end for it"
    )


def shortcoming(code: str) -> str | None:
    """Say why a language's ordinary text cannot be read; or return None."""
    return refusal(code) or WITHOUT_HAN.get(base_code(code))
