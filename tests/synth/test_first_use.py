import subprocess
import sys

from voices import cache

COMPILED_HERE = """
from numba.core import event
from costs.audio import to_pcm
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
    assert len({entry.source for entry in cache.entries()}) == 2  # packed, and unpacked
