"""Train the letter-to-sound model on CMUdict: python -m recipes.letter_to_sound"""

import re
import zlib
from collections import Counter

import numpy as np
from sklearn.neural_network import MLPClassifier

from costs.kernel import Array, kernel
from costs.phones import PHONE_IDS, PHONES, without_stress
from voices.language.english.letter_to_sound import LETTERS, MODEL, Encoding, predict
from voices.language.english.lexicon import CMUDICT, look_up
from voices.network import Network, first_inputs

LEARNING_RATES = (3e-3, 2e-3, 1e-3, 3e-4, 1e-4)  # two epochs each
RAREST_SOUND = 25
NONE = len(PHONES)  # fills up a sound of fewer than two phones


def split_words() -> tuple[list[str], list[str]]:
    """Return the words to train on, and the one in twenty that is held out."""
    words = sorted(set(re.findall(r"^([a-z][a-z']+) ", CMUDICT.read_text("ascii"), re.MULTILINE)))
    held_out = {word for word in words if zlib.crc32(word.encode()) % 20 == 0}
    return [word for word in words if word not in held_out], sorted(held_out)


def word_accuracy(words: list[str]) -> float:
    """Return the share of words predicted exactly as CMUdict has them, stress aside."""

    def bare(phones: tuple[str, ...]) -> list[str]:
        return [without_stress(phone) for phone in phones]

    return sum(bare(predict(word)) in map(bare, look_up(word)) for word in words) / len(words)


def align(words: list[str]) -> dict[str, list[str]]:
    """Give each letter its sound, by Viterbi training of P(sound | letter)."""
    entries = [(word, look_up(word)[0]) for word in words]
    entries = [(word, phones) for word, phones in entries if len(phones) <= 2 * len(word)]
    coded = [
        (np.array([LETTERS.index(c) for c in word]), np.array([PHONE_IDS[p] for p in phones]))
        for word, phones in entries
    ]
    counts = np.full((len(LETTERS), NONE + 1, NONE + 1), 0.01)
    for letters, phones in coded:
        if len(letters) == len(phones):  # mostly one to one, so a fair start
            np.add.at(counts[:, :, NONE], (letters, phones), 1)
    counts[:, NONE, NONE] = 0.1 * counts.sum(axis=(1, 2))
    for _ in range(5):
        scores = np.log(counts / counts.sum(axis=(1, 2), keepdims=True))
        counts = np.full_like(counts, 0.01)
        ends = [_best_split(letters, phones, scores, counts) for letters, phones in coded]
    return {
        word: [" ".join(phones[a:b]) for a, b in zip([0, *end], end, strict=False)]
        for (word, phones), end in zip(entries, ends, strict=True)
    }


@kernel
def _best_split(letters: Array, phones: Array, scores: Array, counts: Array) -> Array:
    best = np.full((len(letters) + 1, len(phones) + 1), -np.inf)
    taken = np.zeros(best.shape, np.int64)
    best[0, 0] = 0
    for i in range(len(letters)):
        for j in range(len(phones) + 1):
            for size in range(min(j, 2) + 1):
                first = phones[j - size] if size else NONE
                second = phones[j - 1] if size == 2 else NONE
                # The margin settles ties, such as in doubled letters, always the same way.
                score = best[i, j - size] + scores[letters[i], first, second]
                if score > best[i + 1, j] + 1e-6:
                    best[i + 1, j], taken[i + 1, j] = score, size
    ends = np.empty(len(letters), np.int64)
    j = len(phones)
    for i in range(len(letters) - 1, -1, -1):
        ends[i], size = j, taken[i + 1, j]
        first = phones[j - size] if size else NONE
        counts[letters[i], first, phones[j - 1] if size == 2 else NONE] += 1
        j -= size
    return ends


def main() -> None:
    training, held_out = split_words()
    aligned = align(training)
    uses = Counter(sound for sounds in aligned.values() for sound in sounds)
    encoding = Encoding(sorted(sound for sound, count in uses.items() if count >= RAREST_SOUND))
    numbers = {sound: i for i, sound in enumerate(encoding.sounds)}
    features, answers = [], []
    for word, sounds in aligned.items():
        if numbers.keys() >= set(sounds):
            coded = [numbers[sound] for sound in sounds]
            features += [encoding.features(word, i, coded[i + 1 :]) for i in range(len(word))]
            answers += coded

    estimator = MLPClassifier((384, 256), batch_size=512, max_iter=2, alpha=0.01, random_state=0)
    inputs = np.array(features, np.int32) + first_inputs(encoding.sizes)
    network = Network.train(
        estimator, inputs, sum(encoding.sizes), np.array(answers), LEARNING_RATES
    )
    assert len(estimator.classes_) == len(numbers), "a sound occurs only in words left out"
    layers = {name: layer.astype(np.float16) for name, layer in network.to_arrays().items()}
    np.savez_compressed(MODEL, allow_pickle=False, sounds=np.array(encoding.sounds), **layers)
    print(f"{word_accuracy(held_out):.1%} of {len(held_out)} held-out words are right")


if __name__ == "__main__":
    main()
