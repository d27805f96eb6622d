"""Train the homograph models: python -m recipes.homographs WORDNET_FOLDER TRAIN.tsv

TRAIN.tsv is the training part of Google's Wikipedia Homograph Data. A row has a sentence, its
homograph, the right pronunciations in ARPAbet with " | " between them, those of the other senses,
and, if it is not the first, which of the sentence's uses of the word is meant.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from costs.common.arrays import Array
from recipes.wordnet import WordNet
from voices.language.english import homographs as hg
from voices.language.english import word_classes as wc
from voices.language.english.homographs import Item, Weights
from voices.language.english.neighbours import items_of
from voices.language.english.scanning import scan
from voices.language.text.token import Unspoken
from voices.language.user_lexicon import read_lexicon
from voices.language.utterance import Word

DATA = Path(__file__).parent / "data"
RAREST_ROLE_FEATURE = 4
SMALLEST_WEIGHT = 0.02
EVERYDAY_WEIGHT = 3  # of a model-written sentence, against one of Wikipedia's
_MARK = re.compile(r"(\w+)/(\w)")
_WITH_S = (wc.PLURAL, wc.VERB_WITH_S)


class Example(NamedTuple):
    items: list[Item]
    at: int
    answer: int  # a place in `ROLES`, or the number of a sense from 0
    weight: float = 1


def parsed(text: str) -> list[Item]:
    """Give a sentence as the engine will see it."""
    words: list[Word] = []
    written = []
    for said, cue in scan(text, read_lexicon(None)):
        if isinstance(said, Word):
            words.append(said)
            written.append(cue.written)
        elif said and words and not isinstance(said, Unspoken):
            words[-1] = words[-1]._replace(punctuation=said)
    return items_of(words, written)


def places(items: list[Item], word: str) -> list[int]:
    return [at for at, item in enumerate(items) if item.text == word]


def sense_number(word: str, mark: str) -> int | None:
    """Return the sense that a number or a part of speech names, if it names just one."""
    fitting = [i for i, sense in enumerate(hg.senses(word)) if mark in f"{sense.roles}{i + 1}"]
    return fitting[0] if len(fitting) == 1 else None


def marked_sentences(path: Path) -> Iterator[tuple[str, str, int]]:
    """Yield a sentence, a homograph and its sense's number for each mark like "record/V"."""
    for line in path.read_text("utf-8").splitlines():
        for word, mark in [] if line.startswith("#") else _MARK.findall(line):
            if (number := sense_number(word.lower(), mark)) is None:
                raise ValueError(f"{word}/{mark} names no one sense in {line!r}")
            yield _MARK.sub(r"\1", line), word.lower(), number


def everyday_examples() -> Iterator[Example]:
    for text, word, number in marked_sentences(DATA / "homograph_sentences.txt"):
        items = parsed(text)
        yield Example(items, places(items, word)[0], number, EVERYDAY_WEIGHT)


def wikipedia_examples(path: Path) -> Iterator[Example]:
    def likeness(phones: tuple[str, ...], column: str) -> float:
        said = " ".join(phones)
        return max(SequenceMatcher(None, said, one).ratio() for one in column.split(" | "))

    for row in path.read_text("utf-8").strip().split("\n"):
        text, word, right, wrong, *nth = row.split("\t")
        items, skipped = parsed(text), int(nth[0]) - 1 if nth else 0
        if found := places(items, word)[skipped:]:
            fits = [likeness(s.phones, right) - likeness(s.phones, wrong) for s in hg.senses(word)]
            yield Example(items, found[0], int(np.argmax(fits)))


def wordnet_examples(wordnet: WordNet) -> Iterator[tuple[list[Item], dict[int, str]]]:
    """Yield each example with the word class of the word that it illustrates."""
    for synset in wordnet.synsets:
        forms: dict[str, str] = {}
        for lemma in synset.lemmas if synset.examples else []:
            forms |= wordnet.forms(lemma, synset.part)
        for items in map(parsed, synset.examples):
            yield items, {at: forms[i.text] for at, i in enumerate(items) if i.text in forms}


def role_examples(items: list[Item], known: dict[int, str]) -> Iterator[Example]:
    """Any word that has only one part of speech shows where that part of speech fits."""
    for at, item in enumerate(items):
        role = known.get(at, item.kind)
        # A verb like "put" may be past, though it does not look it.
        unclear = item.text in hg.homographs() or item.text in _SAME_IN_THE_PAST
        if len(role) == 1 and role in hg.ROLES and not unclear:
            yield Example(items, at, hg.ROLES.index(role))


_SAME_IN_THE_PAST = "put set cut hit let shut cast spread split beat come become run hurt".split()


def one_hot(rows: Iterable[Sequence[str]], rarest: int = 1) -> tuple[csr_array, Array]:
    """Return a matrix with a column for each feature, and the features' sorted hashes."""
    hashes = [hg.hashed(row) for row in rows]
    keys, columns, counts = np.unique(
        np.concatenate(hashes), return_inverse=True, return_counts=True
    )
    starts = np.cumsum([0, *map(len, hashes)])
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts))
    return matrix[:, counts >= rarest], keys[counts >= rarest]


def pruned(keys: Array, rows: Array, smallest: float) -> Weights:
    kept = np.abs(rows).reshape(len(keys), -1).max(axis=1) >= smallest
    return Weights(keys[kept], (np.round(rows[kept] * 64) / 64).astype(np.float16))


def train_roles(examples: Sequence[Example]) -> Weights:
    rows = (hg.role_features(e.items, e.at, hg.ROLES[e.answer] in _WITH_S) for e in examples)
    matrix, keys = one_hot(rows, RAREST_ROLE_FEATURE)
    model = LogisticRegression(alpha=5, fit_intercept=False, max_iter=150, tol=1e-4)
    model.fit(matrix, [example.answer for example in examples])
    return pruned(keys, model.coef_.T, 5 * SMALLEST_WEIGHT)


def topic_features() -> dict[str, float]:
    """Return the features of the listed topic words: -1 for a first sense, 1 for a second."""
    signs: dict[str, float] = {}
    for line in (DATA / "homograph_topics.tsv").read_text("utf-8").splitlines()[1:]:
        word, *topics = line.split("\t")
        for sign, topic in zip((-1, 1), topics, strict=True):
            signs |= {f"{word} near {near}": sign for near in topic.split()}
    return signs


def prior_features(wordnet: WordNet) -> dict[str, float]:
    """Return each homograph's own feature, with the log odds of its senses in WordNet's counts."""
    lemma_parts = {wc.PLURAL: wc.NOUN, wc.VERB_WITH_S: wc.VERB, wc.PAST: wc.VERB}

    def count(word: str, roles: str) -> int:
        lemma = word[:-1] if roles[:1] in _WITH_S else word
        return 2 + sum(wordnet.counts[lemma, lemma_parts.get(role, role)] for role in roles)

    return {
        f"{word} ": float(np.log(count(word, other.roles) / count(word, one.roles)))
        for word in sorted(hg.homographs())
        for one, other in [hg.senses(word)]
    }


def train_senses(
    examples: Sequence[Example], roles: Weights, hints: Sequence[Mapping[str, float]], scored: int
) -> tuple[Weights, float]:
    """Return the weights, and that of the role model.

    The features of one of the `hints` also share a weight, so those that no example has get some.
    The first `scored` examples are scored by cross-validation.
    """
    rows = [hg.sense_features(example.items, example.at) for example in examples]
    matrix, keys = one_hot([*rows, [feature for hint in hints for feature in hint]])
    # Any word may be near, so each is weak evidence. A smaller input is held back more.
    topical = hg.hashed([feature for row in rows for feature in row if " near " in feature])
    scales = np.where(np.isin(keys, topical), 0.5, 1)
    shared = np.zeros((len(keys), len(hints)))
    for column, hint in zip(shared.T, hints, strict=True):
        column[keys.searchsorted(hg.hashed(list(hint)))] = list(hint.values())
    odds = [[hg.role_odds(roles, example.items, example.at)] for example in examples]
    inputs = hstack([matrix[:-1].multiply(scales), matrix[:-1] @ shared, odds], format="csr")

    answers = np.array([example.answer for example in examples])
    weights = {"sample_weight": np.array([example.weight for example in examples])}
    model = LogisticRegression(alpha=1, fit_intercept=False, solver="newton-cg", tol=1e-6)
    folds = KFold(10, shuffle=True, random_state=0)
    right = cross_val_predict(model, inputs, answers, cv=folds, params=weights) == answers
    print(f"{right[:scored].mean():.1%} of Wikipedia's examples are right in cross-validation")
    own, tied, trust = np.split(model.fit(inputs, answers, **weights).coef_[0], [len(keys), -1])
    return pruned(keys, own * scales + shared @ tied, SMALLEST_WEIGHT), float(trust[0])


def main(folder: Path, table: Path) -> None:
    wordnet = WordNet(folder)
    wikipedia = list(wikipedia_examples(table))
    for_roles = [found for example in wikipedia for found in role_examples(example.items, {})]
    for_senses = [*wikipedia, *everyday_examples()]
    for items, known in wordnet_examples(wordnet):
        for_roles += role_examples(items, known)
        for at, role in known.items():
            word = items[at].text
            # WordNet cannot tell the two nouns "bass" apart, nor the present "read" from the past.
            telling = word in hg.homographs() and not word.endswith("read")
            if telling and (number := sense_number(word, role)) is not None:
                for_senses.append(Example(items, at, number))
    roles = train_roles(for_roles)
    hints = [topic_features(), prior_features(wordnet)]
    senses, trust = train_senses(for_senses, roles, hints, len(wikipedia))
    np.savez_compressed(
        hg.MODEL,
        role_keys=roles.keys,
        role_rows=roles.rows,
        sense_keys=senses.keys,
        sense_rows=senses.rows,
        trust=trust,
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
