import io
import random
import struct
import tracemalloc
import zipfile

import pytest

from costs.common.formats import Damage
from costs.common.zips import TooLarge, open_zip, read_member


def zipped(members, method=zipfile.ZIP_DEFLATED, comment=b""):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.comment = comment
        for name, data in members.items():
            archive.writestr(name, data)
    return bytearray(file.getvalue())


def read(data, name="a", most_bytes=100):
    return read_member(open_zip(io.BytesIO(data)), name, most_bytes)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_member_is_read_up_to_the_limit(method):
    data = zipped({"a": bytes(100), "b": bytes(101)}, method, b"a comment")
    assert read(data) == bytes(100)
    with pytest.raises(TooLarge):
        read(data, "b")
    with pytest.raises(Damage, match="c is missing"):
        read(data, "c")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_method_that_unpacks_without_bounds_is_refused(method):
    with pytest.raises(Damage, match="compressed in an unusual way"):
        read(zipped({"a": "text"}, method))


def test_a_false_size_unpacks_little():
    data = zipped({"a": bytes(20_000_000)})
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 50)
    tracemalloc.start()
    with pytest.raises(Damage, match="a cannot be unpacked"):
        read(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000_000


def test_a_long_list_of_members_is_refused_unread(monkeypatch):
    members = dict.fromkeys(map(str, range(100)), "")
    assert len(open_zip(io.BytesIO(zipped(members)), most_members=100).namelist()) == 100
    monkeypatch.delattr("costs.common.zips.ZipFile")
    with pytest.raises(TooLarge):
        open_zip(io.BytesIO(zipped(members)), most_members=10)
    with pytest.raises(Damage, match="its end"):  # a comment would hide the list's length
        open_zip(io.BytesIO(zipped(members, comment=b"x")), most_members=10)


def test_any_flipped_bit_gives_damage_or_the_same_bytes():
    whole, chance, refused = zipped({"a": b"some text " * 9}), random.Random(0), 0
    for place in range(len(whole)):
        data = whole.copy()
        data[place] ^= 1 << chance.randrange(8)
        try:
            assert read(data) == b"some text " * 9
        except Damage:
            refused += 1
    assert refused > 30
