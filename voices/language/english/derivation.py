"""Saying a word that the dictionary lacks by the words that it is made of."""

import re
from collections.abc import Callable, Iterable, Iterator

from voices.language.english import word_classes
from voices.language.english.phones import PHONE_IDS, PHONES, is_vowel
from voices.language.english.tables import listed, table
from voices.language.utterance import Pronunciation

Find = Callable[[str], Pronunciation | None]

_SHORTEST_STEM = 3  # letters
_DIGRAPHS = ("ph", "th", "sh")
_FEWEST_USES = {3: 3, 4: 1}  # by length: a short word must be a common one to count as a part
_PREFIXES = table(
    "un = AH0 N, non = N AA2 N, re = R IY0, pre = P R IY2, mis = M IH2 S, de = D IY0,"
    " dis = D IH0 S, sub = S AH2 B, co = K OW2, semi = S EH2 M IY0, anti = AE2 N T IY0,"
    " multi = M AH2 L T IY0, auto = AO2 T OW0, bio = B AY2 OW0, inter = IH2 N T ER0,"
    " intra = IH2 N T R AH0, over = OW2 V ER0, eco = IY2 K OW0, under = AH2 N D ER0,"
    " super = S UW2 P ER0, hyper = HH AY2 P ER0, geo = JH IY2 OW0, micro = M AY2 K R OW0,"
    " macro = M AE2 K R OW0, nano = N AE2 N OW0, neo = N IY2 OW0, meta = M EH2 T AH0,"
    " para = P EH2 R AH0, vari = V EH2 R IH0, peri = P EH2 R IH0, tele = T EH2 L AH0,"
    " mega = M EH2 G AH0, ultra = AH2 L T R AH0, poly = P AA2 L IY0, pseudo = S UW2 D OW0,"
    " cyber = S AY2 B ER0, neuro = N UH2 R OW0, mono = M AA2 N OW0, milli = M IH2 L AH0,"
    " kilo = K IH2 L AH0, giga = G IH2 G AH0, tera = T EH2 R AH0, hecto = HH EH2 K T OW0,"
    " pico = P IY2 K OW0, crypto = K R IH2 P T OW0, photo = F OW2 T OW0, radio = R EY2 D IY0 OW0,"
    " psycho = S AY2 K OW0, thermo = TH ER2 M OW0, electro = IH0 L EH2 K T R OW0,"
    " hydro = HH AY2 D R OW0, retro = R EH2 T R OW0, post = P OW2 S T, extra = EH2 K S T R AH0,"
    " counter = K AW2 N T ER0, trans = T R AE2 N Z, out = AW2 T"
)
# The other prefixes take the main stress from a short noun: a "subtree", but "subglacial".
_WEAK_PREFIXES = listed("un non re pre mis de dis inter intra electro geo trans")
# Parts that are no everyday words, but that programmers run together with them.
_JARGON = listed(
    "admin app auth blog bot byte config db def"
    " demo dev dir doc docs env func git hub info init js lib"
    " lint max meta min py repo spec stat stats sync tech up util utils var wiki"
)
_NO_PARTS = listed("the she her was his pas mas")  # or "theist" and "Herriot" would split
# These are words, but at the end of another they are more often a suffix or part of a name.
_NO_TAILS = listed(
    "able age ally and ant are ash ass ate den ding ever ford her his ice ion king land led less"
    " let ling man men ness our per ping rate red ring ship sing son ted ten the tic ton wing"
)


def s_ending(last: str) -> Pronunciation:
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return ("IH0", "Z")
    return ("Z",) if PHONES[PHONE_IDS[last]].voiced else ("S",)


def _ed_ending(last: str) -> Pronunciation:
    if last in ("T", "D"):
        return ("IH0", "D")
    return ("D",) if PHONES[PHONE_IDS[last]].voiced else ("T",)


_INFLECTIONS: dict[str, str | Callable[[str], Pronunciation]] = {
    **{"ness": "N AH0 S", "less": "L AH0 S", "ful": "F AH0 L", "ly": "L IY0", "ing": "IH0 NG"},
    **{"'s": s_ending, "s": s_ending, "es": s_ending, "ed": _ed_ending, "'d": _ed_ending},
    **{"er": "ER0", "est": "AH0 S T", "'ll": "AH0 L", "'ve": "AH0 V", "in'": "IH0 N"},
    "eth": "IH0 TH",
}
# These are added only to ordinary words. If one has a main stress, the stem's is weakened.
_SUFFIXES = table(
    "able = AH0 B AH0 L, ably = AH0 B L IY0, ability = AH0 B IH1 L AH0 T IY0, ment = M AH0 N T,"
    " ship = SH IH2 P, hood = HH UH2 D, like = L AY2 K, wise = W AY2 Z, ish = IH0 SH,"
    " ism = IH2 Z AH0 M, ist = IH0 S T, ize = AY2 Z, ization = AH0 Z EY1 SH AH0 N"
)


def inflected(word: str, find: Find) -> Pronunciation | None:
    """Say `word` as a regular form of a stem that `find` knows, if it is one."""
    if word.endswith("ically"):  # its "al" is silent
        stem = find(word[:-4]) or (find(word[:-2]) or ())[:-2]
        return (*stem, "L", "IY0") if stem else None
    for ending, sound in _INFLECTIONS.items():
        if word.endswith(ending) and (phones := first_found(find, _stems(word, ending))):
            added = sound(phones[-1]) if callable(sound) else tuple(sound.split())
            if re.search("[bcdfgkptz]l(?:ing|er)$", word) and phones[-2:] == ("AH0", "L"):
                return (*phones[:-2], "L", *added)  # "tickling" has two syllables
            return _joined(phones, added)
    return None


def prefixed(word: str, find: Find) -> Pronunciation | None:
    """Say a word such as "rebalance". Here and below, `find` knows only what `is_a_part`."""
    for prefix, sound in _PREFIXES.items():
        stem = word.removeprefix(prefix)
        if stem != word and len(stem) > _SHORTEST_STEM and (phones := find(stem)):
            is_a_noun = word_classes.classes(stem)[:1] in (word_classes.NOUN, word_classes.PLURAL)
            if is_a_noun and prefix not in _WEAK_PREFIXES and sum(map(is_vowel, phones)) <= 2:
                return (*sound.replace("2", "1").split(), *weakened(phones))
            return (*sound.split(), *phones)
    return None


def suffixed(word: str, find: Find) -> Pronunciation | None:
    """Say a word such as "clickable"."""
    for ending, sound in _SUFFIXES.items():
        if word.endswith(ending) and (phones := first_found(find, _stems(word, ending))):
            if word.endswith("ic" + ending) and ending[0] == "i":  # as in "criticism"
                phones = (*phones[:-1], "S")
            return _joined(weakened(phones) if "1" in sound else phones, tuple(sound.split()))
    return None


def compound(word: str, find: Find) -> Pronunciation | None:
    """Say two or three ordinary words that are run together, stressing the first."""
    if not (parts := max(_splits(word, find, 3), key=_likelihood, default=None)):
        return None
    first, *rest = (find(part) or () for part in parts)
    return (*first, *(phone for phones in rest for phone in weakened(phones)))


def is_a_part(word: str) -> bool:
    """May words be built from this one? Not from a name, or nearly any word would split."""
    if word in _JARGON:
        return True
    if len(word) < _SHORTEST_STEM or word in _NO_PARTS or not word_classes.classes(word):
        return False
    return word_classes.uses(word) >= _FEWEST_USES.get(len(word), 0)


def first_found(find: Find, words: Iterable[str]) -> Pronunciation | None:
    return next((phones for word in words if (phones := find(word))), None)


def weakened(phones: Pronunciation) -> Pronunciation:
    return tuple(phone.replace("1", "2") for phone in phones)


def _splits(word: str, find: Find, most: int) -> Iterator[tuple[str, ...]]:
    for cut in range(2, len(word) - 1):
        head, tail = word[:cut], word[cut:]
        if word[cut - 1 : cut + 1] in _DIGRAPHS and len(head) < 4:
            continue
        if find(head):
            if tail not in _NO_TAILS and len(word) > 5 and find(tail):
                yield head, tail
            elif most > 2 and len(word) > 10:
                yield from ((head, *parts) for parts in _splits(tail, find, most - 1))


def _likelihood(parts: tuple[str, ...]) -> tuple[int, int, int, int]:
    plurals = sum(part.endswith("s") for part in parts[:-1])  # "air show", and not "airs how"
    return -len(parts), -plurals, min(map(word_classes.uses, parts)), min(map(len, parts))


def _stems(word: str, ending: str) -> list[str]:
    """Return how the stem may be spelled by itself, with the likeliest first."""
    stem = word.removesuffix(ending)
    if stem == word or len(stem) < (1 if ending[0] == "'" else _SHORTEST_STEM):
        return []
    if ending == "es" and not stem.endswith(("s", "x", "z", "ch", "sh", "o", "i")):
        return []
    if ending == "s" and stem.endswith("s"):
        return []
    was_y = stem.endswith("i") and ending[0] != "i" and ending != "s"
    stems = [stem[:-1] + "y", stem] if was_y else [stem]
    if ending == "ly" and stem.endswith("b"):  # crumbly is from crumble
        stems.insert(0, stem + "le")
    if ending[0] in "aeioy" and ending != "es":  # hoped is from hope, and hopped from hop
        one_consonant = re.search("[^aeiou][aeiouy][^aeiouwxy]$|[cgsuvz]$", stem)
        stems.insert(0 if one_consonant else len(stems), stem + "e")
        if stem[-1] == stem[-2]:
            stems.insert(0 if stem[-1] not in "lsfz" else len(stems), stem[:-1])
    return stems


def _joined(stem: Pronunciation, added: Pronunciation) -> Pronunciation:
    if added == ("L", "IY0") and stem[-3:] == ("B", "AH0", "L"):
        return (*stem[:-2], *added)
    doubled = added[0] == stem[-1] and not is_vowel(added[0])  # one L in coolly
    return stem + (added[1:] if doubled else added)
