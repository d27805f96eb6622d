"""Languages by their codes: built in, or installed as entry points."""

import re
from functools import cache
from importlib import import_module

from costs.common.errors import UniselError
from voices.language.codes import base_code, standard
from voices.language.front_end import Language, shared_language

ENTRY_POINT_GROUP = "unisel.languages"
ENGLISH = "en"
# Each is imported only when it is asked for.
_BUILT_IN = {
    ENGLISH: "voices.language.english.front_end:English",
    "espeak": "voices.language.espeak.front_end:ESpeak",
    "letters": "voices.language.letters:Letters",
}
# eSpeak NG needs more help with these.
_ESPEAK_KINDS = {
    "ja": "voices.language.espeak.japanese:Japanese",
    "zh": "voices.language.espeak.mandarin:Mandarin",
}
_REQUEST = re.compile(r"(?:([a-z][\w-]{0,39}):)?([a-z][\w-]{0,39})", re.ASCII)


def how_to_get_a_voice(language: str = "") -> str:
    """Return the cure for a missing voice. `language` may be a stranger's text.

    >>> how_to_get_a_voice("pt_BR")
    '`unisel voice distill --list --language pt` shows what such a voice can be made from'
    """
    code = base if re.fullmatch("[a-z]{2,3}", base := base_code(language)) else "CODE"
    return (
        f"`unisel voice distill --list --language {code}` shows what such a voice can be made from"
    )


def find_language(request: str | Language = ENGLISH) -> Language:
    """Return the language for "CODE", or for "FRONT_END:CODE". Nothing slow is started.

    A bare code goes to the front end of that name if there is one, and otherwise to eSpeak NG.
    A request is never the path of a file to import, since it may come from a stranger's voice.

    >>> find_language("en-US").name
    'English'
    """
    if isinstance(request, Language):
        return request
    if not (parts := _REQUEST.fullmatch(str(request).strip().lower())):
        raise UniselError(f"a language is a code such as de or pt-br, not {request!r}")
    front_end, code = parts[1], standard(parts[2])
    if not front_end and code in ("english", "en-us"):
        code = ENGLISH
    return _language(front_end or "", code)


@cache
def _language(front_end: str, code: str) -> Language:
    name = front_end or code
    if name in _BUILT_IN:
        special = name == "espeak" and _ESPEAK_KINDS.get(base_code(code))
        module, _, kind = (special or _BUILT_IN[name]).partition(":")
        return shared_language(getattr(import_module(module), kind), name, code)
    if installed := _installed(name, code):
        return installed
    if not front_end:
        return _language("espeak", code)
    raise UniselError(f"there is no front end {name!r}: install the package that provides it")


def _installed(name: str, code: str) -> Language | None:
    from importlib.metadata import entry_points  # slow to import, and English does not need it

    from costs.plugins.registry import blamed_on

    for entry_point in entry_points(group=ENTRY_POINT_GROUP, name=name):
        with blamed_on(name, "front end"):
            return shared_language(entry_point.load(), name, code)
    return None
