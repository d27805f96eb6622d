"""Forced alignment: the likeliest way through a transcript's phones, by the Viterbi algorithm."""

from typing import NamedTuple, Self

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel
from costs.phones import PAUSE, PAUSE_ID
from voices.corpus.align.hmm.model import STATES
from voices.language.inventory import Inventory
from voices.language.utterance import Word

_PAUSE_COST = 15.0  # in log likelihood, for a pause where there is no punctuation


class Graph(NamedTuple):
    """A transcript as a network of *nodes*: each pronunciation's phones, and optional pauses."""

    names: list[str]  # of each node's phone
    words: list[int]  # the word of each node, or -1 for a pause
    phone_ids: Array
    costs: Array  # of entering each node
    sources: Array  # (nodes, n): the nodes that may come before each; -1 is the start, and -2 pads
    ends: Array  # the nodes that may come last

    @classmethod
    def of(cls, words: list[Word], inventory: Inventory) -> Self:
        nodes: list[tuple[str, int, float, list[int]]] = []

        def add(name: str, word: int, before: list[int], cost: float = 0) -> list[int]:
            nodes.append((name, word, cost, before))
            return [len(nodes) - 1]

        def or_pause(before: list[int], cost: float) -> list[int]:
            # A pause may follow itself, and so take in a breath or a click.
            return before + add(PAUSE.name, -1, [*before, len(nodes)], cost)

        last = or_pause([-1], 0)
        for number, word in enumerate(words):
            ends = []
            for phones in inventory.language.pronunciations(word):
                before = last
                for phone in phones:
                    before = add(phone, number, before)
                ends += before
            last = or_pause(ends, 0 if word.punctuation else _PAUSE_COST)

        names, owners, costs, befores = zip(*nodes, strict=True)
        sources = np.full((len(nodes), max(map(len, befores))), -2, np.int32)
        for row, before in zip(sources, befores, strict=True):
            row[: len(before)] = before
        ids = [PAUSE_ID if name == PAUSE else inventory.phone_id(name) for name in names]
        return cls(
            [*names], [*owners], np.array(ids), np.array(costs, "f4"), sources, np.array(last)
        )


class Path(NamedTuple):
    """For each frame, its node of the graph and its state of the model."""

    nodes: Array
    states: Array


def best_path(graph: Graph, scores: Array) -> Path | None:
    """Return the best path, or None if there are too few frames for the phones."""
    places = _viterbi(scores, graph.phone_ids, graph.costs, graph.sources, graph.ends)
    if not len(places):
        return None
    nodes, steps = np.divmod(places, STATES)
    return Path(nodes, STATES * graph.phone_ids[nodes] + steps)


@kernel
def _viterbi(scores: Array, phone_ids: Array, costs: Array, sources: Array, ends: Array) -> Array:
    # A place is a node's state. At each frame, a path stays in its place or moves on by one.
    frames, size = len(scores), STATES * len(phone_ids)
    moves = np.zeros((frames, size), np.uint8)  # 0 to stay, or else 1 + the column of `sources`
    totals, following = np.full(size, -np.inf, np.float32), np.empty(size, np.float32)
    for t in range(frames):
        for node in range(len(phone_ids)):
            first, state = STATES * node, STATES * phone_ids[node]
            best, move = totals[first], 0
            for k in range(sources.shape[1]):
                source = sources[node, k]
                if source >= 0:
                    entered = totals[STATES * source + STATES - 1] - costs[node]
                    if entered > best:
                        best, move = entered, k + 1
                elif source == -1 and t == 0:
                    best = np.float32(0)
            following[first], moves[t, first] = best + scores[t, state], move
            for step in range(1, STATES):
                stay, go = totals[first + step], totals[first + step - 1]
                following[first + step] = max(stay, go) + scores[t, state + step]
                moves[t, first + step] = go > stay
        totals, following = following, totals

    lasts = STATES * ends + STATES - 1
    place = lasts[totals[lasts].argmax()]
    if totals[place] == -np.inf:
        return np.empty(0, np.int64)
    places = np.empty(frames, np.int64)
    for t in range(frames - 1, -1, -1):
        places[t] = place
        if moves[t, place] and place % STATES:
            place -= 1
        elif moves[t, place]:
            place = STATES * sources[place // STATES, moves[t, place] - 1] + STATES - 1
    return places
