"""Language codes. eSpeak NG, Home Assistant, Whisper and the others each have a few of their own.

Every function takes any of these codes, in either case and with - or _.
"""

# Other names for a language, and varieties that are counted with it.
_SAME_AS = {"cmn": "zh", "no": "nb", "hyw": "hy", "iw": "he", "hbs": "hr", "tl": "fil"}
_CANTONESE = ("zh-yue", "zh-hk", "zh-mo", "zh-hant-hk")
# Home Assistant knows the Chinese languages only by their regions.
_TAGS = {"cmn": "zh-cn", "zh": "zh-cn", "yue": "zh-hk", "hyw": "hy"}
_PY3LANGID = {"nb": "no", "fil": "tl", "kok": "gom", "gn": "gug"}
_WHISPER = {"nb": "no", "fil": "tl", "jv": "jw"}
_WORDFREQ = {"hr": "sh", "sr": "sh", "bs": "sh"}


def standard(code: str) -> str:
    return code.lower().replace("_", "-")


def base_code(code: str) -> str:
    """Return the code that all varieties of a language share.

    >>> [base_code(code) for code in ("pt_BR", "cmn", "zh-TW", "zh-HK", "no")]
    ['pt', 'zh', 'zh', 'yue', 'nb']
    """
    if standard(code).startswith(_CANTONESE):
        return "yue"
    first = standard(code).partition("-")[0]
    return _SAME_AS.get(first, first)


def tag(code: str) -> str:
    """Return the BCP 47 tag by which clients such as Home Assistant know a language.

    >>> [tag(code) for code in ("pt-br", "cmn-latn-pinyin", "yue", "zh-tw")]
    ['pt-BR', 'zh-CN', 'zh-HK', 'zh-TW']
    """
    code = standard(code)
    if not code.startswith("zh-"):
        code = _TAGS.get(code.partition("-")[0], code)
    language, *others = code.split("-")
    return "-".join([language, *(part.upper() if len(part) == 2 else part for part in others)])


def for_whisper(code: str) -> str:
    return _WHISPER.get(base := base_code(code), base)


def for_py3langid(code: str) -> str:
    return _PY3LANGID.get(base := base_code(code), base)


def for_wordfreq(code: str) -> str:
    return _WORDFREQ.get(base := base_code(code), base)


def for_cldr(code: str) -> list[str]:
    """Return the locales that may serve, best first. eSpeak's plain pt is that of Portugal.

    >>> for_cldr("fr-ch"), for_cldr("pt")
    (['fr_CH', 'fr'], ['pt_PT', 'pt'])
    """
    base, parts = base_code(code), standard(code).split("-")
    region = "pt" if parts == ["pt"] else "".join(parts[1:2])
    is_region = (len(region) == 2 or region.isdigit()) and base not in ("zh", "yue")
    return [f"{base}_{region.upper()}", base] if is_region else [base]
