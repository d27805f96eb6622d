import functools
import hashlib
import http.server
import io
import tarfile
import threading

import pytest

from voices import download
from voices.catalogue import VOICES, describe


@pytest.fixture
def archive(corpus, tmp_path, new_home, monkeypatch):
    pytest.importorskip("pocketsphinx")
    (corpus / "COPYING").write_text("Free to use.")
    (path := tmp_path / "mirror" / "cmu_us_slt_arctic.tar.bz2").parent.mkdir()
    with tarfile.open(path, "w:bz2") as tar:
        tar.add(corpus, "cmu_us_slt_arctic")
        for name in (f"{tmp_path}/escaped.wav", "../../escaped.wav", "wav/../../escaped.wav"):
            tar.addfile(tarfile.TarInfo(name), io.BytesIO())
        link = tarfile.TarInfo("cmu_us_slt_arctic/wav/link.wav")
        link.type, link.linkname = tarfile.SYMTYPE, str(next(corpus.glob("wav/*")))
        tar.addfile(link)
    monkeypatch.setitem(download.SHA256, "slt", hashlib.sha256(path.read_bytes()).hexdigest())
    return path


@pytest.fixture
def mirror(archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=archive.parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_installs_from_a_mirror_with_its_licence_and_unpacks_nothing_else(unisel, mirror, tmp_path):
    assert unisel("voice", "get", "slt", "--from", mirror)[0] == 0
    assert (describe("slt").recordings, describe("slt").left_out) == (4, {})
    assert (VOICES.place_for("slt") / "COPYING").read_text() == "Free to use."
    assert not list(tmp_path.parent.rglob("escaped.wav"))


def test_another_archive_needs_its_checksum(unisel, archive):
    code, _, errors = unisel("voice", "get", "bdl", "--from", archive)
    assert (code, VOICES.names()) == (1, ["heart", "lj"])
    assert download.SHA256["slt"] in errors
    assert (
        unisel("voice", "get", "bdl", "--from", archive, "--sha256", download.SHA256["slt"])[0] == 0
    )


def test_failures_name_the_cause(unisel, mirror, archive, monkeypatch):
    assert "404" in unisel("voice", "get", "rms", "--from", mirror)[2]
    assert "choose from slt" in unisel("voice", "get", "nobody", "--from", mirror)[2]
    monkeypatch.setattr(download, "MOST_BYTES", 1000)
    assert "larger than" in unisel("voice", "get", "slt", "--from", mirror)[2]
    assert "far more than" in unisel("voice", "get", "slt", "--from", archive)[2]
    archive.write_bytes(b"junk")
    junk = hashlib.sha256(b"junk").hexdigest()
    assert "cannot unpack" in unisel("voice", "get", "slt", "--from", archive, "--sha256", junk)[2]
    assert VOICES.names() == ["heart", "lj"]


def test_a_missing_licence_and_a_replacement_are_said(unisel, archive, corpus):
    assert "licence" not in unisel("voice", "get", "slt", "--from", archive)[2]
    (corpus / "COPYING").unlink()
    with tarfile.open(archive, "w:bz2") as tar:
        tar.add(corpus, "cmu_us_slt_arctic")
    trust = ("--sha256", hashlib.sha256(archive.read_bytes()).hexdigest())
    errors = unisel("voice", "get", "slt", "--from", archive, *trust)[2]
    assert "no licence file" in errors
    assert "replaced the voice" in errors
    assert not (VOICES.place_for("slt") / "COPYING").exists()
