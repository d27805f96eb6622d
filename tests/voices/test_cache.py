import threading

import numpy as np
import pytest

from voices.cache import cache_folder, cached_arrays


@pytest.fixture
def get(new_home, tmp_path):
    def get(key="k", source=tmp_path):
        def make():
            get.made += 1
            return {"numbers": np.arange(100_000)}

        assert cached_arrays(source, "test", key, make)["numbers"][-1] == 99_999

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
    assert len(list(cache_folder().rglob("*.npy"))) == 1


@pytest.mark.parametrize("name", ["numbers.npy", "stamp.json"])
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
    assert len(list(cache_folder().rglob("*.npy"))) == 1
