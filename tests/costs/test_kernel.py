import subprocess
import sys

import pytest


@pytest.mark.parametrize("command", ["--help", "text Hello.", "voice list", "cache info"])
def test_a_light_command_imports_no_numba(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "synth", *command.split()]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "costs.kernel" in imports
    assert "numba" not in imports
