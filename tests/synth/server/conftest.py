import subprocess
import sys
import threading

import pytest


@pytest.fixture(scope="session")
def serve(voice):
    """Start a server on a free port of loopback, and return its address and process."""
    processes = []

    def start(*options, **popen_options):
        command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--voice", voice.folder]
        process = subprocess.Popen(
            [*command, *options], stderr=subprocess.PIPE, text=True, **popen_options
        )
        processes.append(process)
        return next(line for line in process.stderr if "Listening" in line).split()[-1], process

    yield start
    for process in processes:
        process.kill()
        process.wait()


def _with_log_drained(address, process):
    """A server that many tests share would stop once its warnings had filled the pipe."""
    threading.Thread(target=process.stderr.read, daemon=True).start()
    return address


@pytest.fixture(scope="session")
def address(serve):
    return _with_log_drained(*serve())


@pytest.fixture(scope="session")
def locked_address(serve):
    access = "--api-key secret --allow-host tts.test --allow-origin http://app.test"
    return _with_log_drained(*serve(*access.split()))
