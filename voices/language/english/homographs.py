"""Words with two sounds, such as "record" and "bass", told apart by two logistic regressions.

The first guesses the part of speech that fits between the neighbours. It is the same for all
homographs, and so could be trained on far more text than has their senses labelled. The second
weighs that guess with the word's own habits and the sentence's topic. `recipes.homographs`
trains both.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from costs.common.arrays import Array
from voices.language.english import word_classes as wc
from voices.language.english.sorted_lines import DATA, entries
from voices.language.utterance import Pronunciation

#: Two "word CLASSES PHONES" lines for each homograph, sorted by word. CLASSES is a dash where the
#: part of speech does not tell the two apart.
SENSES = DATA / "homographs.txt"
MODEL = DATA / "homographs.npz"
#: The parts of speech that the first model knows.
ROLES = wc.NOUN + wc.ADJECTIVE + wc.VERB + wc.PAST + wc.PLURAL + wc.VERB_WITH_S
_TOPIC_REACH = 12  # words on each side
_CLAUSE_REACH = 8
_SKIPPED = ("not", wc.ADVERB, wc.ADVERB + wc.ADJECTIVE)  # "will not often record"
_VERBAL = ("modal", "do", "have", "be", "to")


class Sense(NamedTuple):
    roles: str
    phones: Pronunciation


class Item(NamedTuple):
    """A word or a punctuation mark, as the models see it."""

    text: str
    kind: str  # its word classes, or "name", "number" or "mark"
    capital: bool = False


_EDGE = Item("|", "edge")


class Weights(NamedTuple):
    keys: Array  # the features' hashes, sorted
    rows: Array

    def total(self, features: Sequence[str]) -> Array:
        wanted = hashed(features)
        places = self.keys.searchsorted(wanted) % len(self.keys)
        return self.rows[places[self.keys[places] == wanted]].sum(axis=0, dtype=np.float32)


class _Model(NamedTuple):
    roles: Weights
    senses: Weights
    trust: float  # the second model's weight for the first's guess


@cache
def homographs() -> frozenset[str]:
    return frozenset(re.findall(r"^\w+", SENSES.read_text("ascii"), re.MULTILINE))


@cache
def senses(word: str) -> list[Sense]:
    return [Sense(roles.strip("-"), tuple(phones)) for roles, *phones in entries(SENSES, word)]


@lru_cache(maxsize=20_000)
def item(text: str, written: str, *, first: bool) -> Item:
    """Describe a word, given how it was written and whether it starts its sentence."""
    text = wc.WITH_APOSTROPHE.get(text, text)
    start, kind = next(filter(str.isalnum, written), ""), wc.classes(text)
    if start.isdigit():
        kind = "number"
    elif text.endswith("'s") and not kind:
        kind = "possessive"
    elif start.isupper() and not (kind and first) and text not in wc.CLOSED_CLASSES:
        kind = "name"
    return Item(text, kind or f"?{text[-2:]}", start.isupper())


def choose(items: Sequence[Item], at: int) -> Pronunciation:
    """Return the phones of the homograph `items[at]` in its sentence."""
    model, (one, other) = _model(), senses(items[at].text)
    # A step's number is no part of its sentence: "2. Combine the flour and salt".
    start = next(i for i, seen in enumerate(items) if seen.kind != "number" or i == at)
    if 0 < start < at and items[start].kind == "mark":
        first = items[start + 1]
        items, at = [item(first.text, first.text, first=True), *items[start + 2 :]], at - start - 1
    odds = model.trust * role_odds(model.roles, items, at)
    odds += float(model.senses.total(sense_features(items, at)))
    return (other if odds > 0 else one).phones


def role_odds(weights: Weights, items: Sequence[Item], at: int) -> float:
    """Return how much better the second sense's parts of speech fit here, as log odds."""
    one, other = senses(items[at].text)
    if one.roles == other.roles:
        return 0
    with_s = one.roles[0] in (wc.PLURAL, wc.VERB_WITH_S)
    fits = dict(zip(ROLES, weights.total(role_features(items, at, with_s)).tolist(), strict=True))
    return max(map(fits.__getitem__, other.roles)) - max(map(fits.__getitem__, one.roles))


def role_features(items: Sequence[Item], at: int, with_s: bool) -> list[str]:
    """Describe the gap at `items[at]`, without the word that fills it."""
    left3, left2, left, right, right2 = (_at(items, at + step) for step in (-3, -2, -1, 1, 2))
    clause = _clause_before(items, at)
    head, head2 = [*(item for item in clause if item.kind not in _SKIPPED), _EDGE, _EDGE][:2]
    verb = next((item for item in clause if _is_verb(item)), _EDGE)
    verb_kind = verb.kind if verb.kind in _VERBAL else verb.kind[0]
    features = [
        "",
        f"-1 {left.text}",
        f"+1 {right.text}",
        f"-2 {left2.text}",
        f"+2 {right2.text}",
        f"-2-1 {left2.text} {left.text}",
        f"+1+2 {right.text} {right2.text}",
        f"-1+1 {left.text} {right.text}",
        f"k-1 {left.kind}",
        f"k+1 {right.kind}",
        f"k-1+1 {left.kind} {right.kind}",
        f"k-2-1 {left2.kind} {left.kind}",
        f"k+1+2 {right.kind} {right2.kind}",
        f"k-3-2-1 {left3.kind} {left2.kind} {left.kind}",
        f"k-2-1+1 {left2.kind} {left.kind} {right.kind}",
        f"k-1+1+2 {left.kind} {right.kind} {right2.kind}",
        f"-1 k+1 {left.text} {right.kind}",
        f"k-1 +1 {left.kind} {right.text}",
        f"-2 k-1 {left2.text} {left.kind}",
        f"k-2 -1 {left2.kind} {left.text}",
        f"head {head.text}",
        f"heads {head2.kind} {head.kind}",
        f"verb {verb_kind}",
        f"verb k-1 {verb_kind} {head.kind}",
        f"verb k+1 {verb_kind} {right.kind}",
        f"tense {_tense(items, at)}",
    ]
    return [f"s {feature}" for feature in features] if with_s else features


def sense_features(items: Sequence[Item], at: int) -> list[str]:
    """Return features for this homograph alone, and others that all with its roles share."""
    word, left, right = items[at], _at(items, at - 1), _at(items, at + 1)
    case = "first" if at == 0 else word.capital
    shared = [f"case {case}", f"-1 {left.text}", f"+1 {right.text}"]
    shared += [f"k-1 {left.kind}", f"k+1 {right.kind}", f"k-1+1 {left.kind} {right.kind}"]
    near = {item.text for item in items[max(at - _TOPIC_REACH, 0) : at + _TOPIC_REACH + 1]}
    own = ["", *shared, f"-2 {_at(items, at - 2).text}", f"+2 {_at(items, at + 2).text}"]
    own += [f"near {text}" for text in sorted(near - {word.text})]
    one, other = senses(word.text)
    group = word.text if one.roles == other.roles else f"{one.roles[0]}/{other.roles[0]}"
    return [f"{word.text} {f}" for f in own] + [f"{group}: {f}" for f in shared]


def hashed(features: Sequence[str]) -> Array:
    return np.array([crc32(feature.encode()) for feature in features], np.uint32)


def _at(items: Sequence[Item], at: int) -> Item:
    return items[at] if 0 <= at < len(items) else _EDGE


def _clause_before(items: Sequence[Item], at: int) -> Sequence[Item]:
    """Return the words before `items[at]`, nearest first, back to where a clause may start."""
    earlier = items[max(at - _CLAUSE_REACH, 0) : at][::-1]
    starts = (i for i, item in enumerate(earlier) if item.kind in ("conjunction", "relative"))
    return earlier[: next(starts, len(earlier)) + 1]


def _is_verb(item: Item) -> bool:
    return item.kind in _VERBAL or item.kind[0] in (wc.VERB, wc.VERB_WITH_S, wc.PAST)


def _tense(items: Sequence[Item], at: int) -> str:
    """Say whether the nearest other verb is past or present, which "read" tends to share."""
    for step in (side * far for far in range(1, _TOPIC_REACH) for side in (-1, 1)):
        other = _at(items, at + step)
        if other.text in ("was", "were", "had", "did") or other.kind == wc.PAST:
            return "past"
        if other.kind in ("be", "have", "do", "modal", wc.VERB_WITH_S):
            return "present"
    return ""


@cache
def _model() -> _Model:
    with np.load(MODEL) as arrays:
        roles, own = (Weights(arrays[f"{n}_keys"], arrays[f"{n}_rows"]) for n in ("role", "sense"))
        return _Model(roles, own, float(arrays["trust"]))
