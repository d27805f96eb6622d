"""A lexicon's entries that have punctuation, or are in a script without blanks."""

import pytest

from voices.language import words_of

pytestmark = pytest.mark.usefixtures("espeak")

USA = {"EE. UU.": "-> Estados Unidos"}
KANA = {"今日": "-> きょう", "晴れ": "-> はれ", "今": "-> いま"}


@pytest.mark.parametrize(
    ("code", "lexicon", "text", "said"),
    [
        ("ja", KANA, "今日は「晴れ」です。", "きょう は はれ です."),
        ("cmn", {"朋友": "-> 好人"}, "我的朋友来了", "我的 好人 来了."),
        ("es", USA, "Los EE. UU. ganan.", "los estados unidos ganan."),
        ("es", USA, "En EE. UU. Luego no.", "en estados unidos. luego no."),
        ("es", USA, "En EE. UU., no.", "en estados unidos, no."),
        ("es", {"Sol, S.A.": "-> Luna"}, "Sol, S.A. y Sol, no", "luna y sol, no."),
        ("es", {"aprox.": "-> casi"}, "Son aprox. dos", "son casi dos."),
        ("de", {"z. B.": "-> etwa"}, "Nimm z. B. Obst", "nimm etwa obst."),
    ],
)
def test_an_entry_matches_inside_a_sentence(code, lexicon, text, said):
    assert " ".join(w.text + w.punctuation for w in words_of(text, lexicon, code)) == said
