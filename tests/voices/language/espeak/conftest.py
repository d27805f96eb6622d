import os
import shutil

import pytest


@pytest.fixture(scope="session")
def espeak():
    """The program's path. CI may not skip these tests."""
    if not (found := shutil.which("espeak-ng")) and not os.environ.get("CI"):
        pytest.skip("eSpeak NG is not installed")
    return found
