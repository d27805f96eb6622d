"""Speaking several sentences at a time.

That is quicker than one by one: a stage's tables stay in the processor's cache while it works
through a batch.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice, tee
from operator import itemgetter

from synth.speech import Speech
from voices.language.text.reading import Sentence

_BATCH = 16  # sentences


def in_batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """The first sentence goes alone, so that a listener is not kept waiting."""
    sentences, size = iter(sentences), 1
    while batch := list(islice(sentences, size)):
        yield batch
        size = _BATCH


def speak_each(
    speak_all: Callable[[Iterable[Sentence]], Iterator[Speech]], texts: Iterable[Iterable[Sentence]]
) -> Iterator[Iterator[Speech]]:
    """Let short texts share batches. Finish one text's speech before taking the next."""
    numbers, sentences = tee((n, sentence) for n, text in enumerate(texts) for sentence in text)
    speeches = speak_all(map(itemgetter(1), sentences))
    numbered = zip(map(itemgetter(0), numbers), speeches, strict=True)
    return (map(itemgetter(1), text) for _, text in groupby(numbered, itemgetter(0)))
