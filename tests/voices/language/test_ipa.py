import pytest

from voices.language import find_language, ipa
from voices.language.english.phones import PHONES
from voices.language.inventory import Inventory
from voices.language.utterance import Word


@pytest.mark.parametrize("phone", PHONES[1:])
def test_the_chart_agrees_with_the_english_table(phone):
    found = ipa.describe(phone.ipa)
    assert (found.manner, found.place, found.voiced) == (phone.manner, phone.place, phone.voiced)


@pytest.mark.parametrize(
    ("written", "phones"),
    [
        ("/ˈt͡saɪ̯tʊŋ/", "ts aɪ1 t ʊ0 ŋ"),
        ("[bʁø:t.çən]", "b ʁ øː1 t ç ə0 n"),
        ("mɐˈlʲʊtkə", "m ɐ0 lʲ ʊ1 t k ə0"),
        ("ˌɑ̃'fɑ̃", "ɑ̃2 f ɑ̃1"),
        ("a t s a", "a1 t s a0"),
        ("gaʧo", "ɡ a1 tʃ o0"),
    ],
)
def test_reading_what_people_write(written, phones):
    assert ipa.read(written) == tuple(phones.split())


def test_what_is_not_ipa_is_named():
    with pytest.raises(ValueError, match="'K' is not"):
        ipa.read("K AE1 T")


@pytest.mark.parametrize("label", ["a", "tʃ", "aj", "ˈoʊ", "t̪", "k͡p", "ɛː"])
def test_labels_of_one_phone(label):
    assert ipa.one_phone(label)


@pytest.mark.parametrize("label", ["aa", "pp", "sch", "AH0", "ka", ""])
def test_labels_of_other_alphabets(label):
    assert not ipa.one_phone(label)


@pytest.mark.parametrize(
    ("missing", "stand_in"), [("ʁ", "r"), ("ʏ1", "y"), ("pʲ", "p"), ("a0", "aː"), ("ʒ", "ʃ")]
)
def test_a_phone_that_a_voice_lacks_gets_the_most_alike(missing, stand_in):
    words = [Word("word", ipa.read("p t v z ʃ r i y u aː e"))]
    inventory = Inventory.learn(find_language("de"), words)
    assert inventory.phones[inventory.phone_id(missing)] == stand_in
