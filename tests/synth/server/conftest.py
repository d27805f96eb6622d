import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def serve(voice):
    """Start a server on a free port of loopback, and return its address and process."""
    processes = []

    def start(*options):
        command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--voice", voice.folder]
        processes.append(
            process := subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True)
        )
        return next(line for line in process.stderr if "Listening" in line).split()[-1], process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def address(serve):
    return serve()[0]


@pytest.fixture(scope="session")
def locked_address(serve):
    return serve(
        "--api-key", "secret", "--allow-host", "tts.test", "--allow-origin", "http://app.test"
    )[0]
