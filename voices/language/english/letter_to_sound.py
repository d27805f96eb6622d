"""Guess the phones of a word that CMUdict lacks.

A network gives each letter a sound of no, one or two phones. Two LSTMs, the encoder, read the word
in opposite directions. A third, the decoder, chooses the sounds from the last letter to the first,
since English stress follows a word's ending. It is told each sound that it chose, and a beam search
keeps the few best guesses.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from costs.kernel import Array, kernel
from voices.language.english.phones import is_vowel

MODEL = Path(__file__).parent / "data" / "letter_to_sound.npz"
LETTERS = " 'abcdefghijklmnopqrstuvwxyz"
_BEAM = 3
_MARGIN = 2.0  # in log probability; a guess so far behind the best is given up
_WORD_END = -1  # what the decoder is told before it has chosen a sound


class _Matrix(NamedTuple):
    """Weights of one byte each, which stay in the processor's cache."""

    rows: Array  # (outputs, inputs) int8
    scales: Array  # (outputs,)

    def times(self, values: Array) -> Array:
        return _product(self.rows, self.scales, values)


class _Lstm(NamedTuple):
    by_symbol: Array  # what each letter or sound adds to the gates, with their biases
    recurrent: _Matrix

    def start(self) -> Array:
        """Return an empty state. Its two rows are the output and the memory."""
        return np.zeros((2, self.recurrent.rows.shape[1]), np.float32)

    def step(self, state: Array, gates: Array) -> Array:
        return _next_state(*self.recurrent, state, gates)

    def read(self, symbols: list[int]) -> list[Array]:
        state = self.start()
        return [(state := self.step(state, self.by_symbol[symbol]))[0] for symbol in symbols]


class _Model(NamedTuple):
    sounds: list[str]  # phones joined by spaces
    encoders: tuple[_Lstm, _Lstm]
    bridge: _Matrix  # from the encoder's outputs to the decoder's gates
    decoder: _Lstm
    output: _Matrix
    output_biases: Array


class _Guess(NamedTuple):
    score: float  # log probability
    sounds: tuple[int, ...]  # in the order of the letters
    state: Array


def predict(word: str) -> tuple[str, ...]:
    """Return ARPAbet phones with stress for a word of a-z and apostrophes."""
    model = _model()
    letters = [LETTERS.index(letter) for letter in reversed(word)]
    along, against = model.encoders[0].read(letters), model.encoders[1].read(letters[::-1])
    guesses = [_Guess(0, (_WORD_END,), model.decoder.start())]
    for encoded in np.hstack([along, against[::-1]]):
        gates = model.bridge.times(encoded)
        longer = [new for guess in guesses for new in _continued(model, guess, gates)]
        longer.sort(key=lambda guess: -guess.score)
        guesses = [guess for guess in longer[:_BEAM] if guess.score > longer[0].score - _MARGIN]
    said = [" ".join(model.sounds[sound] for sound in guess.sounds[:-1]) for guess in guesses]
    well_stressed = (phones for phones in said if phones.count("1") == 1)
    return with_main_stress(next(well_stressed, said[0]).split())


def with_main_stress(phones: list[str]) -> tuple[str, ...]:
    """Give the strongest vowel the main stress, if none has it."""
    vowels = [i for i, phone in enumerate(phones) if is_vowel(phone)]
    if vowels and not any(phone.endswith("1") for phone in phones):
        strongest = max(vowels, key=lambda i: phones[i][-1])
        phones[strongest] = phones[strongest][:-1] + "1"
    return tuple(phones)


def _continued(model: _Model, guess: _Guess, gates: Array) -> list[_Guess]:
    """Return the guess with each likely sound for one more letter."""
    state = model.decoder.step(guess.state, gates + model.decoder.by_symbol[guess.sounds[0]])
    likely = _likely(model.output.times(state[0]) + model.output_biases)
    return [_Guess(guess.score + score, (sound, *guess.sounds), state) for sound, score in likely]


@cache
def _model() -> _Model:
    with np.load(MODEL) as file:
        arrays = dict(file)

    def floats(name: str) -> Array:
        return arrays[name] * arrays[f"{name}.scale"]

    def matrix(name: str, inputs: int | None = None) -> _Matrix:
        return _Matrix(arrays[name][:, :inputs].copy(), arrays[f"{name}.scale"].ravel())

    def lstm(name: str, symbols: str) -> _Lstm:
        embedding = floats(f"{symbols}.weight")
        weights = floats(name.format("weight_ih"))[:, -embedding.shape[1] :]
        biases = floats(name.format("bias_ih")) + floats(name.format("bias_hh"))
        by_symbol = np.einsum("se,ge->sg", embedding, weights) + biases
        return _Lstm(np.ascontiguousarray(by_symbol), matrix(name.format("weight_hh")))

    width = arrays["output.weight"].shape[1]
    return _Model(
        arrays["sounds"].tolist(),
        (lstm("encoder.{}_l0", "letters"), lstm("encoder.{}_l0_reverse", "letters")),
        matrix("decoder.weight_ih_l0", 2 * width),
        lstm("decoder.{}_l0", "sounds"),
        matrix("output.weight"),
        floats("output.bias"),
    )


@kernel
def _product(rows: Array, scales: Array, values: Array) -> Array:
    sums = np.empty(len(rows), np.float32)
    for i in range(0, len(rows), 2):  # two at a time share the loads of the values
        j, one, other = min(i + 1, len(rows) - 1), np.float32(0), np.float32(0)
        for k in range(len(values)):
            one += np.float32(rows[i, k]) * values[k]
            other += np.float32(rows[j, k]) * values[k]
        sums[i], sums[j] = one * scales[i], other * scales[j]
    return sums


@kernel
def _next_state(rows: Array, scales: Array, state: Array, gates: Array) -> Array:
    sums = (_product(rows, scales, state[0]) + gates).reshape(4, -1)
    following = np.empty_like(state)
    for i in range(state.shape[1]):
        admit, keep, show = _sigmoid(sums[0, i]), _sigmoid(sums[1, i]), _sigmoid(sums[3, i])
        memory = keep * state[1, i] + admit * _tanh(sums[2, i])
        following[0, i], following[1, i] = show * _tanh(memory), memory
    return following


@kernel
def _tanh(x: float) -> float:
    # Lambert's continued fraction. Unlike the library's function, it is vectorised.
    f32: Any = np.float32
    x = min(max(x, f32(-4.97)), f32(4.97))
    s = x * x
    above = f32(135135) + s * (f32(17325) + s * (f32(378) + s))
    return x * above / (f32(135135) + s * (f32(62370) + s * (f32(3150) + s * f32(28))))


@kernel
def _sigmoid(x: float) -> float:
    half: Any = np.float32(0.5)
    return half + half * _tanh(half * x)


@kernel
def _likely(scores: Array) -> list[tuple[int, float]]:
    # In plain loops, since numba's max and sum would make it import SciPy.
    best, odds = scores[0], 0.0
    for score in scores:
        best = max(best, score)
    for score in scores:
        odds += np.exp(score - best)
    total = best + np.log(odds)
    return [(i, scores[i] - total) for i in range(len(scores)) if scores[i] > best - _MARGIN]
