"""How near the busiest kernels come to the processor's peak, while they speak real prose."""

import re
import time
import timeit
from collections import Counter, deque
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numba
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Harness, print_table
from costs import distances
from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes, products
from costs.kernel.lanes import WIDEST
from synth import Synthesizer
from synth.selection import builtin_targets, viterbi
from voices.store.model import network
from voices.store.units import MEASURES

HEADER = ["kernel", "share of the time", "G multiply-adds/s", "of the peak", "widest registers"]
SENTENCES = 400
_ROUNDS = 100_000


def scan_work(result: None, costs: Array, windows: Array, *others: Any) -> int:
    return 2 * len(MEASURES) * int(np.diff(windows).sum())


def search_work(joins_scored: int, *arguments: Any) -> int:
    return joins_scored * int(arguments[4].starts.shape[1])  # the width of the embeddings


def layer_work(result: None, strips: Array, *arrays: Array) -> int:
    return len(strips) * products.STRIP * int(arrays[2].sum())  # over the inputs that are not 0


def product_work(result: None, values: Array, strips: Array, out: Array) -> int:
    return len(values) * strips.size


def divergence_work(five: Array, left: Array, right: Array, spans: Array) -> int:
    return five[0].size * int(spans[1, 1]) // 2  # the bins of both spectra, at two bytes each


#: What each is, where it lives, what counts its multiply-adds, and the settings that use it.
KERNELS: list[tuple[str, ModuleType, str, Callable[..., int], dict[str, Any]]] = [
    ("target costs", builtin_targets, "_scan", scan_work, {}),
    ("the search", viterbi, "_forward_compiled", search_work, {}),
    ("the target model", network, "_sum_rows", layer_work, {}),
    ("john's filter", products, "multiply", product_work, {"convert": "john"}),
    ("`occ-gmm`", distances, "_five_distances", divergence_work, {"join_cost": "occ-gmm"}),
]


@bare_kernel
def _only_multiply_adds(values: Array, factor: Any) -> Any:
    a, b = lanes.load(values, 0, WIDEST), lanes.load(values, WIDEST, WIDEST)
    for _ in range(_ROUNDS):
        a, b = a * factor + factor, b * factor + factor
    return lanes.total(a + b)


def peak() -> float:
    """Return the multiply-adds a second of a loop that does nothing else."""
    values, factor = np.ones(2 * WIDEST, np.float32), np.float32(0.5)
    seconds = min(timeit.repeat(lambda: _only_multiply_adds(values, factor), number=10, repeat=20))
    return 10 * _ROUNDS * len(values) / seconds


def widest_registers(kernel: Any, arguments: tuple[Any, ...]) -> str:
    """Compile afresh, since cached code cannot be read, and look at its packed multiply-adds."""
    import costs.kernel.lanes_code  # noqa: F401

    compiled, signature = kernel._inner, tuple(map(numba.typeof, arguments))
    compiled.compile(signature)
    found = re.findall(r"vfn?m(?:add|sub)\d+ps.*%([xyz]mm)", compiled.inspect_asm(signature))
    return {"xmm": "128 bits", "ymm": "256 bits", "zmm": "512 bits"}.get(
        max(found, default=""), "?"
    )


def measured(
    module: ModuleType, name: str, work: Callable[..., int], tts: Synthesizer, text: str
) -> tuple[float, float, str]:
    """Return a kernel's share of the time after reading, its rate, and its registers."""
    sentences = list(tts.read(text))
    kernel, totals = getattr(module, name), Counter[str]()
    calls: list[tuple[Any, ...]] = []  # only the last

    def timed(*arguments: Any) -> Any:
        began = time.perf_counter_ns()
        result = kernel(*arguments)
        totals.update(ns=time.perf_counter_ns() - began, work=work(result, *arguments))
        calls[:] = [arguments]
        return result

    setattr(module, name, timed)
    began = time.perf_counter_ns()
    deque(tts.speak_all(sentences), maxlen=0)
    share = totals["ns"] / (time.perf_counter_ns() - began)
    setattr(module, name, kernel)
    return share, 1e9 * totals["work"] / totals["ns"], widest_registers(kernel, calls[0])


def rows(harness: Harness) -> Iterator[list[str]]:
    most, prose = peak(), harness.prose()
    yield ["a loop of nothing else", "", f"{most / 1e9:.0f}", "", ""]
    for title, module, name, work, settings in KERNELS:
        tts = Synthesizer(**settings)
        tts.synthesize(" ".join(prose[-20:]))
        share, rate, registers = measured(module, name, work, tts, " ".join(prose[:SENTENCES]))
        yield [title, f"{share:.0%}", f"{rate / 1e9:.0f}", f"{rate / most:.0%}", registers]


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(HEADER, rows(Harness.from_command_line(__doc__)))
