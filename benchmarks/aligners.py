"""How near each aligner's phone boundaries are to CMU's labels of slt."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from benchmarks.harness import Harness, print_table
from costs.audio.reading import read_audio
from costs.common.errors import UniselError
from voices.corpus.align import sphinx
from voices.corpus.align.hmm import training
from voices.corpus.align.hmm.features import cepstra
from voices.corpus.read.label_files import read_phones
from voices.corpus.read.layouts import Entry, read_corpus
from voices.corpus.read.level import levelled
from voices.language import find_language, words_of
from voices.language.inventory import Inventory
from voices.language.utterance import without_stress
from voices.store.recording import Segment

TAKES = slice(600, 800)  # the learned aligner's settings were chosen on the first 300
CORPUS_SIZES = (200, 20, 4, 1)  # takes that it learns from at a time
NEAR = 0.0201  # seconds


def errors(found: list[Segment], entry: Entry) -> list[float]:
    """Return how late each boundary is, where both have the same phones on its two sides."""
    assert entry.labels
    labels, ends = zip(*read_phones(entry.labels, None), strict=True)
    theirs = [label.upper().replace("AX", "AH") for label in labels]
    ours = [without_stress(segment.phone) for segment in found]
    runs = SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks()
    return [found[j + k].end - ends[i + k] for i, j, length in runs for k in range(length - 1)]


def row(title: str, alignments: Sequence[list[Segment]], entries: list[Entry]) -> list[str]:
    late = np.concatenate(list(map(errors, alignments, entries, strict=True)))
    return [title, f"{np.mean(abs(late) <= NEAR):.1%}", f"{1000 * np.median(late):+.0f}"]


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    entries = read_corpus(harness.data / "corpora" / "slt").entries[TAKES]
    inventory, examples, by_sphinx = Inventory.learn(find_language("en")), [], []
    for entry in entries:
        audio, rate = read_audio(entry.audio)
        audio, words = levelled(audio, rate), words_of(entry.text)
        examples.append(training.Example(cepstra(audio, rate), words))
        try:
            by_sphinx.append(sphinx.align(audio, rate, words))
        except UniselError:  # it refuses a take now and then, which counts for nothing
            by_sphinx.append([])
    rows = [row("pocketsphinx", by_sphinx, entries)]
    for size in CORPUS_SIZES:
        learned = []
        for first in range(0, len(examples), size):
            model = training.train(corpus := examples[first : first + size], inventory)
            learned += [training.align(example, model, inventory) for example in corpus]
        rows.append(row(f"learned from {size}", learned, entries))
    print_table(["aligner", "within 20 ms", "median ms late"], rows)


if __name__ == "__main__":
    main()
