import runpy
import subprocess
import sys

import numpy as np
import pytest
from numba.core import event

from costs.kernel import kernel


@pytest.mark.parametrize("command", ["--help", "text Hello.", "voice list", "cache info"])
def test_a_light_command_imports_no_numba(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "synth", *command.split()]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "costs.kernel" in imports
    assert "numba" not in imports


def test_a_cached_kernel_runs_without_numbas_compiler():
    program = (
        "import sys, numpy; from costs.audio.samples import to_pcm;"
        "print(to_pcm(numpy.float32([0.5]))[0], 'numba.np.arraymath' in sys.modules)"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in "ab"]
    assert outputs[1] == "16384 False\n"


@kernel
def less(one, other):
    return one - other


def test_a_kernel_takes_arguments_by_name():
    assert less(other=1, one=3) == 2


PROGRAM = """
import numpy as np
import inner
from inner import NUMBER, TABLE, Pair, value
from costs.kernel import kernel

@kernel
def outer(pair):
    return (
        value(), inner.other(), NUMBER, inner.SHIFT, TABLE[1], pair.first,
        [inner.NESTED for _ in range(1)][0],
    )

RESULT = outer(Pair(first=6, second=0))
"""
INNER = """
from collections import namedtuple
import numpy as np
from costs.kernel import kernel

READ_BY_VALUE, NUMBER, SHIFT, TABLE, NESTED = 1, 3, 4, np.array([0, 5]), 7
Pair = namedtuple("Pair", "first second")

@kernel
def value():
    return READ_BY_VALUE

@kernel
def other():
    return 2
"""
RIGHT = (1, 2, 3, 4, 5, 6, 7)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the program afresh. Return its result, and whether it had to be compiled."""
    (tmp_path / "program.py").write_text(PROGRAM)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "kernels"))

    def run(inner=INNER):
        (tmp_path / "inner.py").write_text(inner)
        with event.install_recorder("numba:compile") as compiled:
            result = runpy.run_path(tmp_path / "program.py")["RESULT"]
        del sys.modules["inner"]
        return result, bool(compiled.buffer)

    return run


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("= 1, 3,", "= 9, 3,", 0),
        ("return 2", "return 9", 1),
        ("1, 3, 4", "1, 9, 4", 2),
        ("3, 4, np", "3, 9, np", 3),
        ("[0, 5]", "[0, 9]", 4),
        ("]), 7", "]), 9", 6),
        ("first second", "second first", None),
    ],
)
def test_a_change_to_anything_that_a_kernel_reads_is_not_missed(run, old, new, place):
    assert run() == (RIGHT, True)
    changed = tuple(9 if i == place else number for i, number in enumerate(RIGHT))
    assert run(INNER.replace(old, new)) == (changed, True)


def test_a_damaged_kernel_is_compiled_again_once(run, tmp_path):
    run()
    (file,) = tmp_path.glob("kernels/*/*")
    whole = np.fromfile(file, np.uint8)
    zeroed = np.where(np.arange(len(whole)) // 1024 == 1, 0, whole)
    for damaged in (whole[:0], whole[: len(whole) // 2], zeroed):
        damaged.tofile(file)
        assert [run(), run()] == [(RIGHT, True), (RIGHT, False)]


def test_a_kernel_that_cannot_be_saved_still_runs(run, tmp_path):
    run()
    (file,) = tmp_path.glob("kernels/*/*")
    file.unlink()
    file.mkdir()
    assert run() == (RIGHT, True)
