import os
import signal
import subprocess
import sys
import time
from multiprocessing import get_all_start_methods

import pytest

METHODS = pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*get_all_start_methods()}))


@pytest.fixture
def start_say(voice):
    def start(method, *arguments):
        program = (
            "import sys, synth.apps.cli.workers;"
            f"synth.apps.cli.workers.START_METHOD = {method!r}; sys.exit(synth.apps.cli.main())"
        )
        command = [sys.executable, "-c", program, "say", "--voice", voice.folder, *arguments]
        return subprocess.Popen(map(str, command), stderr=subprocess.PIPE)

    return start


@METHODS
def test_jobs_change_nothing(say, start_say, tmp_path, method):
    (text := tmp_path / "in.txt").write_text("".join(f"Line {n}. Yes!\n" for n in range(40)))
    (lexicon := tmp_path / "lexicon").write_text("Line L IY1 N")
    outputs = []
    for jobs in (1, 2):
        folder, common = tmp_path / str(jobs), ("--jobs", jobs, "--lexicon", lexicon)
        whole = ("-o", folder / "all.wav", "--convert", "john", "--timings", folder / "all.json")
        for arguments in (("--lines", text, "--out-dir", folder), ("--file", text, *whole)):
            if jobs == 1:
                say(*common, *arguments)
            else:
                start_say(method, *common, *arguments).communicate()
        outputs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(outputs[0]) == 43  # with the record of what was written
    assert outputs[0] == outputs[1]


@METHODS
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_killed_run_leaves_no_workers_and_does_not_block_the_next(
    say, start_say, tmp_path, method
):
    (text := tmp_path / "in.txt").write_text("This goes on.\n" * 9000)
    process = start_say(method, "--lines", text, "--out-dir", "out", "--jobs", 2)
    while process.poll() is None and not (tmp_path / "out" / "0020.wav").exists():
        time.sleep(0.02)
    os.kill(process.pid, signal.SIGKILL)
    process.communicate(timeout=120)  # ends only when no worker holds standard error open
    assert list(tmp_path.glob("out/.*.part"))

    text.write_text("Another.\n")
    assert say("--lines", text, "--out-dir", "out") == (0, "", "")
    assert sorted(path.name for path in tmp_path.glob("out/*")) == [".unisel-written", "0000.wav"]
