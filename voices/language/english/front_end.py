"""US English as a `Language`."""

import re
from contextlib import suppress
from types import MappingProxyType

from costs.phones import Phone
from voices.language.english import alphabets, lexicon, neighbours, phrasing, scanning, word_classes
from voices.language.english.phones import ONSET_CLUSTERS, PHONE_IDS, PHONES
from voices.language.english.say_as import say_as
from voices.language.english.tables import table
from voices.language.english.tokens.words import plain_letters
from voices.language.front_end import Language
from voices.language.lexicon_file import ARROW, Entry, first_pronunciation
from voices.language.utterance import Pronunciation, Word

_ARPABETS = ("arpabet", "x-arpabet", "cmu-arpabet", "x-cmu-arpabet", "cmu", "x-cmu")
_ALPHABETS = dict.fromkeys(_ARPABETS, alphabets.from_arpabet)
_ALPHABETS |= {"ipa": alphabets.from_ipa, "sapi": alphabets.from_sapi}
_IPA_SIGN = re.compile(r"[æðθŋ\u0250-\u02ff]|(?:^|[\s,;])/[a-z']{3,}/|^/[a-z]{2}/")

# Function words. Each of the commonest is said in its own way, so has a class. The rest share one.
_COMMONEST = (
    "the a of to and in is was it that for on with as at i you he she we they his her are be by"
    " but or from had has have not an"
).split()
_OTHERS = (
    "am been were do does did will would shall should can could may might must me him us them my"
    " your its our their there than if so nor into onto upon it's i'm i'll i've i'd we'll we're"
    " you're they're he's she's that's there's who whom which when while some"
).split()
#: A change to these makes every English voice learn its target model again.
WORD_CLASSES = dict.fromkeys(_OTHERS, 1) | {word: i for i, word in enumerate(_COMMONEST, start=2)}


class English(Language):
    """Reads by rules and CMUdict, into ARPAbet."""

    front_end = "en"
    name = "English"
    tag = "en-US"
    phone_set = PHONES
    word_classes = WORD_CLASSES
    # Festival's phone set has a few that ARPAbet in CMUdict lacks.
    label_aliases = MappingProxyType(
        table("AX = AH0, AXR = ER0, IX = IH0, DX = D, HV = HH, NX EN = N, EL = L, EM = M")
    )

    scan = staticmethod(scanning.scan)
    in_context = staticmethod(neighbours.in_context)
    with_breaks = staticmethod(phrasing.with_breaks)
    rises = staticmethod(phrasing.rises)
    learns_questions = False  # the rule sees more of a question than its first word
    say_as = staticmethod(say_as)

    def phones_from(self, written: str, alphabet: str = "") -> Pronunciation:
        alphabet = alphabet or ("ipa" if _IPA_SIGN.search(written) else "arpabet")
        if alphabet not in _ALPHABETS:
            raise ValueError(
                f"the alphabet must be ipa, x-sampa, x-arpabet or sapi, not {alphabet[:30]!r}"
            )
        return _ALPHABETS[alphabet](written)

    def entry(self, line: str) -> Entry:
        try:
            return alphabets.arpabet_entry(line)
        except ValueError:
            entry = super().entry(line)
            if not (entry.words or _IPA_SIGN.search(line)):
                raise  # it is ARPAbet, but where that starts is in doubt
        if entry.words and not (ARROW.search(line) or line.startswith('"')):
            _require_a_plain_split(line, entry)
        return entry

    def entry_of(self, written: str, said: str) -> Entry:
        with suppress(ValueError):
            return Entry(written, alphabets.from_arpabet(said))
        entry = super().entry_of(written, said)
        if entry.phones and not _IPA_SIGN.search(said):  # only its start is ARPAbet
            return Entry(written, alphabets.from_arpabet(said))
        return self._with_phones(entry)

    def _with_phones(self, entry: Entry) -> Entry:
        """Give an entry its phones, if its words are a respelling."""
        if entry.phones:
            return entry
        from voices.language.english import respelling  # not needed without a lexicon

        word = self.spelling(entry.written).lower()
        said = first_pronunciation(word, entry.words, lambda _: False)
        is_initials = " " in word and said.isupper() and said.isalpha()
        if re.fullmatch("[a-z][a-z']{0,44}", word) and not (said.islower() or " " in said):
            # A respelling shows no lesser stress, so one that fits our own reading takes that.
            own = lexicon.pronunciations(word)[0]
            if said == respelling.write(self.syllables(own)):
                return entry._replace(phones=own)
        if is_initials or not respelling.is_respelling(said):
            return entry
        return entry._replace(phones=respelling.read(said, word))

    def spelling(self, written: str) -> str:
        return " ".join(plain_letters(written).split())

    def knows(self, word: str) -> bool:
        return bool(lexicon.look_up(word))

    def phone(self, name: str) -> Phone:
        if name not in PHONE_IDS:
            raise ValueError(f"{name!r} is not an ARPAbet phone")
        return PHONES[PHONE_IDS[name]]

    def is_onset(self, consonants: Pronunciation) -> bool:
        return consonants in ONSET_CLUSTERS if len(consonants) > 1 else consonants != ("NG",)

    def pronunciations(self, word: Word) -> tuple[Pronunciation, ...]:
        others = () if word.fixed else lexicon.pronunciations(word.text)
        return tuple(dict.fromkeys((word.phones, *others)))


def _require_a_plain_split(line: str, entry: Entry) -> None:
    """Refuse "Roylott ROY-lot, a name", which parts at the comma, and a line like "New York"."""
    from voices.language.english import respelling

    written, words = entry.written, entry.words
    if any(
        re.search("[a-z]-[A-Z]{3}|[A-Z]{3}-[a-z]", w) and respelling.is_respelling(w)
        for w in written.split()[1:]
    ):
        raise ValueError(f"{written!r} seems to hold a respelling: put a tab or -> before that")
    may_lead = written.istitle() and word_classes.classes(written.lower())
    is_unlike = not entry.phones and words[0].lower() != written[0].lower()
    if may_lead and is_unlike and line == f"{written} {words}":
        raise ValueError(f"this may be a title or a phrase: put a tab or -> after {written!r}")
