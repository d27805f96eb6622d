import os
import subprocess
import sys

import pytest

from costs.common.errors import SystemFault
from costs.common.progress import silent
from costs.common.workers import TaskPool


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from costs.common.progress import silent\n"
        "from costs.common.workers import TaskPool\n"
        "print(*TaskPool(2, silent).run(pow, [(2, n) for n in range(5)], '', 5))\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "1 2 4 8 16\n"


def test_a_killed_worker_gives_one_message():
    with pytest.raises(SystemFault, match="a worker was killed"):
        list(TaskPool(2, silent).run(os._exit, [(1,)], "", 1))
