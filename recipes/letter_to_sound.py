"""Train the letter-to-sound model on CMUdict: python -m recipes.letter_to_sound

It needs PyTorch, and ten minutes on one core that has bfloat16 instructions.
"""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel
from voices.language.english.letter_to_sound import LETTERS, MODEL, predict
from voices.language.english.lexicon import CMUDICT
from voices.language.english.phones import PHONE_IDS, PHONES
from voices.language.english.sorted_lines import entries
from voices.language.utterance import without_stress

WIDTH = 256  # of each LSTM
EMBEDDING = 48
EPOCHS = 14
BATCH = 128  # words
LEARNING_RATE = 5e-3
DROPOUT = 0.2
RAREST_SOUND = 10
NONE = len(PHONES)  # fills up a sound of fewer than two phones

Example = tuple[list[int], list[int]]  # a word's letters and their sounds, last letter first


def split_words() -> tuple[list[str], list[str]]:
    """Return the words to train on, and the one in twenty that is held out."""
    words = sorted(set(re.findall(r"^([a-z][a-z']+) ", CMUDICT.read_text("ascii"), re.MULTILINE)))
    held_out = {word for word in words if zlib.crc32(word.encode()) % 20 == 0}
    return [word for word in words if word not in held_out], sorted(held_out)


def word_accuracy(words: list[str]) -> float:
    """Return the share of words predicted exactly as CMUdict has them, stress aside."""

    def bare(phones: tuple[str, ...]) -> list[str]:
        return [without_stress(phone) for phone in phones]

    return sum(bare(predict(word)) in map(bare, entries(CMUDICT, word)) for word in words) / len(
        words
    )


def align(words: list[str]) -> dict[str, list[str]]:
    """Give each letter its sound, by Viterbi training of P(sound | letter)."""
    pairs = [(word, entries(CMUDICT, word)[0]) for word in words]
    pairs = [(word, phones) for word, phones in pairs if len(phones) <= 2 * len(word)]
    coded = [
        (np.array([LETTERS.index(c) for c in word]), np.array([PHONE_IDS[p] for p in phones]))
        for word, phones in pairs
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
        for (word, phones), end in zip(pairs, ends, strict=True)
    }


@kernel
def _best_split(letters: Array, phones: Array, scores: Array, counts: Array) -> Array:
    """Give each letter none, one or two of the phones, and return where each letter's phones end.

        best[i + 1, j] = max over size of best[i, j - size] + log P(those phones | letter i)

    The chosen sounds are added to `counts`.
    """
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


def batches(examples: Sequence[Example]) -> list[list[Example]]:
    """Shuffle the words into batches of one length each, which need no padding."""
    by_length = defaultdict(list)
    for example in random.sample(examples, len(examples)):
        by_length[len(example[0])].append(example)
    cut = [same[i : i + BATCH] for same in by_length.values() for i in range(0, len(same), BATCH)]
    return random.sample(cut, len(cut))


def train(examples: Sequence[Example], sounds: int) -> dict[str, Array]:
    """Return the weights by PyTorch's names for them."""
    import torch
    from torch import nn
    from tqdm import trange

    random.seed(0)
    torch.manual_seed(0)
    layers: Any = nn.ModuleDict(
        {
            "letters": nn.Embedding(len(LETTERS), EMBEDDING),
            "sounds": nn.Embedding(sounds + 1, EMBEDDING),  # the last stands for the word's end
            "encoder": nn.LSTM(EMBEDDING, WIDTH, bidirectional=True),
            "decoder": nn.LSTM(2 * WIDTH + EMBEDDING, WIDTH),
            "output": nn.Linear(WIDTH, sounds),
        }
    )
    drop = nn.Dropout(DROPOUT)
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * len(batches(examples))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, steps, pct_start=0.05, anneal_strategy="linear"
    )
    for _ in trange(EPOCHS):
        for batch in batches(examples):
            letters, answers = torch.tensor(batch).permute(1, 2, 0)  # each is (letters, words)
            chosen = torch.cat([torch.full_like(answers[:1], sounds), answers[:-1]])
            with torch.autocast("cpu", torch.bfloat16):
                encoded, _ = layers.encoder(layers.letters(letters))
                decoded, _ = layers.decoder(torch.cat([drop(encoded), layers.sounds(chosen)], 2))
                scores = layers.output(drop(decoded))
            loss = nn.functional.cross_entropy(
                scores.float().flatten(0, 1), answers.flatten(), reduction="sum"
            )
            optimizer.zero_grad()
            torch.autograd.backward(loss / BATCH)
            nn.utils.clip_grad_norm_(layers.parameters(), 2)
            optimizer.step()
            schedule.step()
    return {name: weights.numpy() for name, weights in layers.state_dict().items()}


def as_bytes(weights: dict[str, Array]) -> dict[str, Array]:
    """Store each weight in one byte, with a scale for each row."""
    arrays: dict[str, Array] = {}
    for name, values in weights.items():
        scale = np.abs(values).max(axis=-1, keepdims=True) / 127
        arrays |= {name: np.round(values / scale).astype(np.int8), f"{name}.scale": scale}
    return arrays


def main() -> None:
    training, held_out = split_words()
    aligned = align(training)
    uses = Counter(sound for sounds in aligned.values() for sound in sounds)
    common = sorted(sound for sound, count in uses.items() if count >= RAREST_SOUND)
    numbers = {sound: i for i, sound in enumerate(common)}
    examples = [
        ([LETTERS.index(c) for c in word[::-1]], [numbers[sound] for sound in sounds[::-1]])
        for word, sounds in aligned.items()
        if numbers.keys() >= set(sounds)
    ]
    weights = as_bytes(train(examples, len(common)))
    np.savez_compressed(MODEL, allow_pickle=False, sounds=np.array(common), **weights)
    print(f"{word_accuracy(held_out):.1%} of {len(held_out)} held-out words are right")


if __name__ == "__main__":
    main()
