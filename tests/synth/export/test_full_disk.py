import signal
from contextlib import contextmanager

import pytest

from costs.common.errors import SystemFault
from synth.export.encoding import FORMATS
from synth.export.timings import SUFFIXES

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    """Make every write fail that would take a file beyond `size` bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("suffix", [*(f".{kind}" for kind in FORMATS), *SUFFIXES, ".png"])
def test_a_full_disk_is_an_error_and_the_old_file_stays(tts, tmp_path, suffix):
    speech = tts.synthesize("The disk fills up at the very end.")
    save = speech.save_timings if suffix in SUFFIXES else speech.save
    save = speech.plot if suffix == ".png" else save
    save(path := tmp_path / f"a{suffix}")
    size = path.stat().st_size
    path.write_bytes(b"old")
    for room in (size - 1, size // 2, 0):
        with pytest.raises(SystemFault, match=r"cannot write .*too large"), room_for(room):
            save(path)
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: b"old"}
