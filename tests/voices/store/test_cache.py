import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from costs.common.errors import SystemFault, UniselError
from voices.store.cache.entries import cache_folder, entries
from voices.store.cache.lookup import cached, cached_arrays
from voices.store.voice import Voice


@pytest.fixture
def get(new_home, tmp_path):
    def get(key="k", source=tmp_path, name="test"):
        def make():
            get.made += 1
            return {"numbers": np.arange(100_000)}

        assert cached_arrays(source, name, key, make)["numbers"][-1] == 99_999

    get.made = 0
    return get


def test_made_once_however_many_ask(get):
    threads = [threading.Thread(target=get) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    get()
    assert get.made == 1


def test_a_stale_entry_is_replaced(get):
    get("old")
    get("new")
    assert get.made == 2
    assert len(list(cache_folder().rglob("*.bin"))) == 1


@pytest.mark.parametrize("name", ["arrays.bin", "stamp.json"])
def test_a_damaged_entry_is_made_again(get, name):
    get()
    next(cache_folder().rglob(name)).write_bytes(b"[1]")
    get()
    assert get.made == 2


def test_an_entry_whose_source_is_gone_is_evicted(get, tmp_path):
    (source := tmp_path / "source").mkdir()
    get(source=source)
    source.rmdir()
    get()
    assert len(list(cache_folder().rglob("*.bin"))) == 1


def test_arrays_of_any_kind_come_back_the_same_and_aligned(new_home, tmp_path):
    arrays = {
        "odd": np.arange(3, dtype=np.uint8),
        "scalar": np.array(2.5),
        "a/b": np.arange(12, dtype=np.float32).reshape(3, 4).T,
        "text": np.array([["a", "é b"]]),
        "empty": np.zeros((0, 4)),
    }
    found = cached_arrays(tmp_path, "test", "k", lambda: arrays)
    assert list(found) == list(arrays)
    for name, array in found.items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)
        assert array.flags.aligned and array.flags.c_contiguous and not array.flags.writeable


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="counts the descriptors in /dev/fd")
def test_an_entry_takes_one_descriptor(new_home, tmp_path):
    before = len(list(Path("/dev/fd").iterdir()))
    found = cached_arrays(tmp_path, "test", "k", lambda: {str(i): np.ones(9) for i in range(300)})
    assert len(list(Path("/dev/fd").iterdir())) <= before + 1
    assert len(found) == 300


def test_the_least_recently_used_entries_make_room(get, monkeypatch):
    monkeypatch.setenv("UNISEL_CACHE_GB", "0.0025")  # three entries of 0.8 MB
    for name in "abc":
        get(name=name)
    for age, entry in enumerate(entries()):
        os.utime(entry.folder / "stamp.json", (age, age))
    get(name="a")
    get(name="d")
    assert [entry.name for entry in entries()] == ["a", "c", "d"]


def test_a_new_entry_and_the_entry_that_it_comes_from_outlast_any_ceiling(get, monkeypatch):
    get(name="other")
    get(name="voice")
    monkeypatch.setenv("UNISEL_CACHE_GB", "0")
    get(name="cost", source=entries()[1].folder)
    assert sorted(entry.name for entry in entries()) == ["cost", "voice"]
    monkeypatch.setenv("UNISEL_CACHE_GB", "lots")
    with pytest.raises(UniselError, match="number of gigabytes"):
        get(name="new")


def out_of_descriptors(*arguments, **options):
    raise OSError(errno.EMFILE, "Too many open files")


@pytest.mark.parametrize("call", ["numpy.memmap", "pathlib.Path.read_bytes"])
def test_a_passing_fault_deletes_and_remakes_nothing(get, monkeypatch, call):
    get()
    with monkeypatch.context() as patch, pytest.raises(SystemFault, match="Too many open files"):
        patch.setattr(call, out_of_descriptors)
        get()
    get()
    assert get.made == 1


def test_a_passing_fault_is_no_damage_to_a_voice(voice, tmp_path, monkeypatch):
    fills = []
    cached(tmp_path, "voice", "k", fills.append, lambda entry: Voice.open(voice.folder))
    monkeypatch.setattr("voices.store.reader.map_array", out_of_descriptors)
    with pytest.raises(SystemFault, match="Too many open files"):
        cached(tmp_path, "voice", "k", fills.append, lambda entry: Voice.open(voice.folder))
    assert len(fills) == 1


def test_a_cache_that_cannot_be_written_is_read_and_stood_in_for(get, monkeypatch, caplog):
    get(name="warm")
    monkeypatch.setattr("voices.store.cache.lookup.is_writable", lambda folder: False)
    get(name="warm")
    assert (get.made, caplog.text) == (1, "")
    get(name="cold")
    get(name="cold")
    assert (get.made, [entry.name for entry in entries()]) == (2, ["warm"])
    assert caplog.text.count("cannot write the cache") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="blocks the folders that Linux uses")
def test_kernels_run_where_numba_can_write_nowhere(tmp_path):
    # A file in the place of each folder stops root too.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    (tmp_path / "program.py").write_text(
        "from costs.kernel import kernel\n@kernel\ndef twice(x): return 2 * x\nprint(twice(21))"
    )
    environment = {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, tmp_path / "program.py"]
    assert subprocess.check_output(command, env=environment, text=True) == "42\n"
