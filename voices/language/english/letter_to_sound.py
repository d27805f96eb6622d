"""Guess the phones of a word that CMUdict lacks.

A network gives each letter a sound of no, one or two phones. Two LSTMs, the encoder, read the word
in opposite directions. A third, the decoder, chooses the sounds from the last letter to the first,
since English stress follows a word's ending. It is told each sound that it chose, and a beam search
keeps the few best guesses.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel, lanes
from costs.kernel.products import STRIP, in_strips, multiply, product
from voices.language.utterance import with_main_stress

MODEL = Path(__file__).parent / "data" / "letter_to_sound.npz"
LETTERS = " 'abcdefghijklmnopqrstuvwxyz"
_BEAM = 3
_MARGIN = 2.0  # in log probability; a guess so far behind the best is given up
_WORD_END = -1  # what the decoder is told before it has chosen a sound


class _Matrix(NamedTuple):
    """Weights of one byte each, which stay in the processor's cache."""

    strips: Array  # int8, from `in_strips`
    scales: Array  # one for each output, and padded likewise

    def times(self, values: Array) -> Array:
        """Map (n, inputs) to (n, padded outputs)."""
        return product(values, self.strips) * self.scales


class _Lstm(NamedTuple):
    by_symbol: Array  # what each letter or sound adds to the gates, with their biases
    recurrent: _Matrix

    def read(self, symbols: list[int]) -> Array:
        """Return the output after each symbol."""
        return _read(*self.recurrent, self.by_symbol[symbols])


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
    parent: int  # the guess that this one extends, as a row of the decoder's state


def predict(word: str) -> tuple[str, ...]:
    """Return ARPAbet phones with stress for a word of a-z and apostrophes."""
    model = _model()
    letters = [LETTERS.index(letter) for letter in reversed(word)]
    along, against = model.encoders[0].read(letters), model.encoders[1].read(letters[::-1])
    guesses = [_Guess(0, (_WORD_END,), 0)]
    state = np.zeros((2, 1, along.shape[1]), np.float32)  # outputs and memories, a row a guess
    for from_letter in model.bridge.times(np.hstack([along, against[::-1]])):
        state = state.take([guess.parent for guess in guesses], axis=1)
        gates = model.decoder.by_symbol.take([guess.sounds[0] for guess in guesses], axis=0)
        _advance(*model.decoder.recurrent, state, gates + from_letter)
        guesses = _continued(guesses, model.output.times(state[0]), model.output_biases)
    said = [" ".join(model.sounds[sound] for sound in guess.sounds[:-1]) for guess in guesses]
    well_stressed = (phones for phones in said if phones.count("1") == 1)
    return with_main_stress(next(well_stressed, said[0]).split())


def _continued(guesses: list[_Guess], outputs: Array, biases: Array) -> list[_Guess]:
    """Give each guess each likely sound for one more letter, and keep the best."""
    longer = [
        _Guess(guesses[row].score + score, (sound, *guesses[row].sounds), row)
        for row, sound, score in _likely(outputs, biases)
    ]
    longer.sort(key=lambda guess: -guess.score)
    return [guess for guess in longer[:_BEAM] if guess.score > longer[0].score - _MARGIN]


@cache
def _model() -> _Model:
    with np.load(MODEL) as file:
        arrays = dict(file)

    def floats(name: str) -> Array:
        return arrays[name] * arrays[f"{name}.scale"]

    def matrix(name: str, inputs: int | None = None) -> _Matrix:
        scales = arrays[f"{name}.scale"].ravel()
        return _Matrix(
            in_strips(arrays[name][:, :inputs].T), np.pad(scales, (0, -len(scales) % STRIP))
        )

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
def _advance(strips: Array, scales: Array, state: Array, gates: Array) -> None:
    # One step of an LSTM, in place, for each row of `gates`. The size is a multiple of `STRIP`.
    outputs, memories, size = state[0], state[1], state.shape[2]
    sums = np.empty(gates.shape, np.float32)
    multiply(outputs, strips, sums)
    for i in range(len(gates)):
        for k in range(4 * size):
            sums[i, k] = sums[i, k] * scales[k] + gates[i, k]
        for k in range(0, size, STRIP):
            admit, keep = lanes.load(sums, (i, k), STRIP), lanes.load(sums, (i, size + k), STRIP)
            news = lanes.load(sums, (i, 2 * size + k), STRIP)
            show = lanes.load(sums, (i, 3 * size + k), STRIP)
            memory = _sigmoid(keep) * lanes.load(memories, (i, k), STRIP)
            memory += _sigmoid(admit) * _tanh(news)
            lanes.store(memories, (i, k), memory)
            lanes.store(outputs, (i, k), _sigmoid(show) * _tanh(memory))


@kernel
def _read(strips: Array, scales: Array, gates: Array) -> Array:
    size = strips.shape[1]
    state, outputs = np.zeros((2, 1, size), np.float32), np.empty((len(gates), size), np.float32)
    for t in range(len(gates)):
        _advance(strips, scales, state, gates[t : t + 1])
        for k in range(size):
            outputs[t, k] = state[0, 0, k]
    return outputs


@bare_kernel
def _sigmoid(x: Array) -> Array:
    return 1 / (1 + lanes.exp(0 - x))


@bare_kernel
def _tanh(x: Array) -> Array:
    return 2 * _sigmoid(2 * x) - 1


@kernel
def _likely(outputs: Array, biases: Array) -> list[tuple[int, int, float]]:
    # Return the row, sound and log probability of each sound that is near the best of its row.
    # In plain loops, since numba's max and sum would make it import SciPy.
    found = []
    for row in range(len(outputs)):
        best, odds = -np.inf, 0.0
        for i in range(len(biases)):
            best = max(best, outputs[row, i] + biases[i])
        for i in range(len(biases)):
            odds += np.exp(np.float32(outputs[row, i] + biases[i] - best))
        for i in range(len(biases)):
            behind = best - outputs[row, i] - biases[i]
            if behind < _MARGIN:
                found.append((row, i, -behind - np.log(odds)))
    return found
