import subprocess
import sys

import pytest

from synth.first_use.meanwhile import compiling_meanwhile
from voices.catalogue import default_voice
from voices.store.cache.entries import entries

COMPILED_HERE = """
from numba.core import event
from costs.audio.samples import to_pcm
from synth import Synthesizer

tts = Synthesizer()
with event.install_recorder("numba:compile") as compiled:
    to_pcm(tts.synthesize("Is it ready, then?").audio)
print(len(compiled.buffer))
"""


def test_the_first_sentence_compiles_nothing_and_the_scrap_leaves_no_trace(new_home, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(new_home / "kernels"))
    program = "import os; os.cpu_count = lambda: 2" + COMPILED_HERE
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0\n"
    assert len({entry.source for entry in entries()}) == 2  # packed, and unpacked


@pytest.mark.parametrize(
    ("executable", "frozen", "starts"),
    [
        ("/bin/python3.13", False, 1),
        ("/bin/python", True, 0),
        ("/bin/uwsgi", False, 0),
        ("/bin/python-tutor", False, 0),
        ("", False, 0),
        (None, False, 0),
    ],
)
def test_only_python_itself_is_started_and_it_may_fail(
    new_home, monkeypatch, executable, frozen, starts
):
    def fail(command, **streams):
        started.append(command)
        raise PermissionError

    started = []
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", fail)
    monkeypatch.setattr(sys, "executable", executable)
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    with compiling_meanwhile(default_voice()):
        assert len(started) == starts
