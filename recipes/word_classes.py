"""List the parts of speech of known words: python -m recipes.word_classes WORDNET_FOLDER"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from recipes.wordnet import WordNet
from voices.language.english import lexicon
from voices.language.english.sorted_lines import entries
from voices.language.english.word_classes import TABLE

RAREST_SHARE = 0.04  # of a word's uses, for a second part of speech to be listed


def main(folder: Path) -> None:
    wordnet = WordNet(folder)
    lemmas = {
        (lemma, synset.part)
        for synset in wordnet.synsets
        for lemma in synset.lemmas
        if lemma.isalpha() and lemma.islower() and len(lemma) > 1
    }
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lemma, part in sorted(lemmas):
        for form, word_class in wordnet.forms(lemma, part).items():
            counts[form][word_class] += wordnet.counts[lemma, part] + 1
    lines = []
    for word, count in sorted(counts.items()):
        # A short word that CMUdict lacks is likelier to be initials, as VAR is.
        known = lexicon.look_up(word) if len(word) > 3 else entries(lexicon.CMUDICT, word)
        if word.isalpha() and known:
            likely = [name for name, n in count.most_common(2) if n >= RAREST_SHARE * count.total()]
            lines.append(f"{word} {''.join(likely)} {count.total() - len(count)}\n")
    TABLE.write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
