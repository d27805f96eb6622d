"""What the English recipes read of WordNet 3.0, in a folder such as Debian's /usr/share/wordnet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from voices.language.english import word_classes as wc

_FILES = {wc.NOUN: "noun", wc.VERB: "verb", wc.ADJECTIVE: "adj", wc.ADVERB: "adv"}
_SENSE_TYPES = {"1": wc.NOUN, "2": wc.VERB, "3": wc.ADJECTIVE, "4": wc.ADVERB, "5": wc.ADJECTIVE}


class Synset(NamedTuple):
    part: str  # of speech
    lemmas: list[str]
    examples: list[str]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets = [s for part in _FILES for s in _synsets(folder, part)]
        #: How often each lemma was tagged as each part of speech.
        self.counts: Counter[tuple[str, str]] = Counter()
        for key, _, count in map(str.split, (folder / "cntlist.rev").read_text().splitlines()):
            lemma, kind = key.split("%")
            self.counts[lemma, _SENSE_TYPES[kind[0]]] += int(count)
        self._irregular = defaultdict(list)
        for part, name in _FILES.items():
            for form, *lemmas in map(str.split, (folder / f"{name}.exc").read_text().splitlines()):
                for lemma in lemmas:
                    self._irregular[lemma, part].append(form)

    def forms(self, lemma: str, part: str) -> dict[str, str]:
        """Return the word class of each form. Some, such as "goed", are no words."""
        irregular = self._irregular[lemma, part]
        stem = re.sub(r"(?<=[^aeiou])y$", "i", lemma)
        with_s = stem + "es" if stem != lemma or re.search("([sxz]|[cs]h)$", lemma) else lemma + "s"
        stem = stem.removesuffix("e")
        if part == wc.NOUN:
            forms = dict.fromkeys([with_s, *irregular], wc.PLURAL)
        elif part == wc.VERB:
            regular = [with_s, stem + "ed", re.sub("(?<!e)e$", "", lemma) + "ing"]
            own = set(map(_verb_class, irregular))  # "bed" is no form of "be"
            regular = [form for form in regular if _verb_class(form) not in own]
            forms = {form: _verb_class(form) for form in [*regular, *irregular]}
        else:
            graded = [stem + "er", stem + "est"] if self.counts[lemma, part] > 5 else []
            forms = dict.fromkeys([*graded, *irregular], part)
        return forms | {lemma: part}


def _verb_class(form: str) -> str:
    if form.endswith("ing"):
        return wc.VERB_WITH_ING
    return wc.VERB_WITH_S if form.endswith("s") else wc.PAST


def _synsets(folder: Path, part: str) -> Iterator[Synset]:
    for line in (folder / f"data.{_FILES[part]}").read_text().splitlines():
        if not line.startswith(" "):  # the licence is indented
            head, gloss = line.split("|", 1)
            fields = head.split()
            lemmas = [word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
            yield Synset(part, lemmas, re.findall(r'"([^"]+)"', gloss))
