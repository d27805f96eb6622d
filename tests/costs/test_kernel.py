import subprocess
import sys

import pytest

from costs.kernel import kernel


@pytest.mark.parametrize("command", ["--help", "text Hello.", "voice list", "cache info"])
def test_a_light_command_imports_no_numba(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "synth", *command.split()]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "costs.kernel" in imports
    assert "numba" not in imports


def test_a_cached_kernel_runs_without_numbas_compiler():
    program = (
        "import sys, numpy; from costs.audio import to_pcm;"
        "print(to_pcm(numpy.float32([0.5]))[0], 'numba.np.arraymath' in sys.modules)"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in "ab"]
    assert outputs[1] == "16384 False\n"


@kernel
def less(one, other):
    return one - other


def test_a_kernel_takes_arguments_by_name():
    assert less(other=1, one=3) == 2


def test_an_edit_to_a_kernel_in_another_file_is_not_missed(tmp_path):
    head = "from costs.kernel import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{head}from inner import value\n@kernel\ndef twice(): return 2 * value()\n"
    )
    program = f"import sys; sys.path.append({str(tmp_path)!r}); import outer; print(outer.twice())"
    for value in (1, 30):
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef value(): return {value}\n")
        assert int(subprocess.check_output([sys.executable, "-c", program])) == 2 * value
