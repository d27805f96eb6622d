"""Words whose sound depends on their part in the sentence, told apart by their neighbours."""

from collections.abc import Sequence
from functools import cache

from costs.phones import is_vowel
from voices.language.english import lexicon
from voices.language.english.lexicon import Pronunciation


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The noun or adjective, and then the verb.
_PAIRS = {
    "abuse": "AH0 B Y UW1 S, AH0 B Y UW1 Z",
    "close": "K L OW1 S, K L OW1 Z",
    "dove": "D AH1 V, D OW1 V",
    "excuse": "IH0 K S K Y UW1 S, IH0 K S K Y UW1 Z",
    "house": "HH AW1 S, HH AW1 Z",
    "live": "L AY1 V, L IH1 V",
    "lives": "L AY1 V Z, L IH1 V Z",
    "record": "R EH1 K ER0 D, R IH0 K AO1 R D",
    "refuse": "R EH1 F Y UW2 S, R IH0 F Y UW1 Z",
    "sow": "S AW1, S OW1",
    "tear": "T IH1 R, T EH1 R",
    "use": "Y UW1 S, Y UW1 Z",
    "wind": "W IH1 N D, W AY1 N D",
    "bow": "B OW1, B AW1",
}
# CMUdict has both forms of these: the verb is stressed later, or has a full vowel in -ate.
_SHIFTING = _words(
    "addict combat compound compress conduct conflict conscript console construct content"
    " contest contract contrast converse convert convict decrease defect desert digest escort"
    " extract impact implant import incline increase insert insult object perfect permit"
    " present produce progress project protest rebel recall refund reject subject survey suspect"
    " transport upset advocate alternate appropriate approximate associate coordinate delegate"
    " deliberate duplicate elaborate estimate graduate moderate separate"
)
_USUALLY_VERBS = _words("use refuse sow produce convert reject construct insert recall upset")
_BEFORE_A_VERB = _words(
    "to i you we they he she who will would shall should can could may might must cannot do does"
    " did please let's don't doesn't didn't won't wouldn't can't couldn't shouldn't i'll you'll"
    " we'll they'll he'll she'll i'd you'd we'd they'd"
)
_ADVERBS = _words(
    "not never always often also just still then really now ever already only usually"
)
_DETERMINERS = _words("a an the my your his her its our their no any some every each these those")
_BEFORE_A_NOUN = _DETERMINERS | _words(
    "of in on at for with by from into without very too so quite more most is are was were be been"
    " am it's i'm he's she's that's get got go goes going went come came stay keep many new own"
)
_OBJECTS = (_DETERMINERS - {"every"}) | _words("it me him us them this up")
_AFTER_LIVING = _words("in on at near with alone here there next by together your a")
_BEFORE_A_PARTICIPLE = _words(
    "has have had having is are was were be been being i've you've we've they've hasn't haven't"
    " hadn't wasn't he she well widely"
)
# The usual sound, another, and the words nearby that call for the other.
_BY_TOPIC = {
    "lead": (
        "L IY1 D",
        "L EH1 D",
        "pipe pipes paint poisoning pencil metal weight weights acid heavy made zinc copper tin",
    ),
    "bass": ("B EY1 S", "B AE1 S", "fish fishing caught catch lake sea river striped trout"),
    "minute": (
        "M IH1 N AH0 T",
        "M AY0 N UW1 T",
        "detail details amount amounts particles quantities traces",
    ),
    "wound": ("W UW1 N D", "W AW1 N D", "up around down through tightly clock"),
}


def pronounce(words: Sequence[str], at: int) -> Pronunciation | None:
    """Choose the sound of `words[at]` in its phrase, or give None if it has only one."""
    word = words[at]
    if word not in HETERONYMS:
        return None
    earlier = [w for w in words[:at] if w not in _ADVERBS and not w.endswith("ly")]
    previous, following = (earlier or [""])[-1], [*words[at + 1 :], ""][0]
    if word == "read":
        return ("R", "EH1" if _is_past(earlier, words) else "IY1", "D")
    if word == "used":
        habitual = following == "to" and previous not in _words("is are was were be been being")
        return ("Y", "UW1", "S", "T") if habitual else ("Y", "UW1", "Z", "D")
    if word in _BY_TOPIC:
        usual, other, cues = _BY_TOPIC[word]
        ruled_out = previous in (_DETERMINERS if word == "wound" else _BEFORE_A_VERB)
        called_for = not ruled_out and not _words(cues).isdisjoint(words[max(at - 3, 0) : at + 4])
        return tuple((other if called_for else usual).split())
    noun, verb = _forms(word)
    return verb if _is_verb(word, previous, following) else noun


def _is_verb(word: str, previous: str, following: str) -> bool:
    if word == "close" and following in ("to", "by", "enough"):
        return False
    if previous in _BEFORE_A_VERB:
        return True
    if previous in _BEFORE_A_NOUN or previous.endswith("'s") or following in ("of", "is", "was"):
        return False
    plural_subject = previous in ("people", "children") or previous.endswith("s")
    if word in ("live", "lives"):
        return following in _AFTER_LIVING or (word == "live" and plural_subject)
    return (
        following in _OBJECTS
        or (word == "close" and plural_subject)
        or word.removesuffix("s") in _USUALLY_VERBS
    )


def _is_past(earlier: Sequence[str], words: Sequence[str]) -> bool:
    auxiliaries = [w for w in earlier[-2:] if w not in _words("i you we they")] or [""]
    if auxiliaries[-1] in ("he", "she") and auxiliaries[0] in _BEFORE_A_VERB - {"he", "she", "who"}:
        return False  # did she read
    if auxiliaries[-1] in _BEFORE_A_PARTICIPLE:
        return True
    dated = not _words("yesterday ago last already").isdisjoint(words)
    return dated and auxiliaries[-1] not in _BEFORE_A_VERB


@cache
def _forms(word: str) -> tuple[Pronunciation, Pronunciation]:
    if word in _PAIRS:
        noun, verb = (tuple(form.split()) for form in _PAIRS[word].split(","))
    elif word in _SHIFTING:
        noun, verb = (choose(lexicon.look_up(word), key=_lateness) for choose in (min, max))
    else:
        noun, verb = (form + lexicon.s_ending(form[-1]) for form in _forms(word[:-1]))
    return noun, verb


def _lateness(phones: Pronunciation) -> tuple[int, bool]:
    vowels = [phone for phone in phones if is_vowel(phone)]
    return max(i for i, vowel in enumerate(vowels) if vowel[-1] == "1"), vowels[-1][:2] == "EY"


_INFLECTING = (_PAIRS.keys() | _SHIFTING) - {
    "close",
    "house",
    "live",
    "lives",
    "dove",
    "compress",
    "progress",
}
HETERONYMS = frozenset(
    {"read", "used", *_BY_TOPIC, *_PAIRS, *_SHIFTING, *(word + "s" for word in _INFLECTING)}
)
