"""Getting a CMU ARCTIC corpus, and installing it as a voice."""

import math
import re
import shutil
import tarfile
import tempfile
from pathlib import Path

from costs.common.errors import UniselError, log
from costs.common.files import checksum, os_errors_as
from costs.common.progress import Progress, silent
from voices.builder import build_voice
from voices.catalogue import VOICES
from voices.store.summary import Summary

MIRROR = "http://festvox.org/cmu_arctic/packed"
HOME_PAGE = "http://festvox.org/cmu_arctic/"
SHA256 = {
    "slt": "7c173297916acf3cc7fcab2713be4c60b27312316765a90934651d367226b4ea",
    "bdl": "26b91aaf48b2799b2956792b4632c2f926cd0542f402b5452d5adecb60942904",
    "clb": "3f16dc3f3b97955ea22623efb33b444341013fc660677b2e170efdcc959fa7c6",
    "rms": "c6dc11235629c58441c071a7ba8a2d067903dfefbaabc4056d87da35b72ecda4",
}
MOST_BYTES = 2 * 10**9  # of the archive, and of what it holds; a real one is about a tenth
_MOST_MEMBERS = 100_000
_CHUNK = 2**20
# Only these plain files are unpacked, so no name or link in an archive can lead elsewhere.
_WANTED = re.compile(r"(?:\./)?(?:\w+/)??((?:wav|lab)/\w+\.\w+|etc/txt\.done\.data|COPYING[\w-]*)")


def get_voice(
    name: str,
    *,
    source: str = MIRROR,
    sha256: str | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Install one of the voices in `SHA256` from a mirror, an archive's address or its path.

    `sha256` trusts another archive than the known one. `force` is as in `build_voice`.
    """
    if name not in SHA256:
        raise UniselError(f"there is no voice {name!r} to get; choose from {', '.join(SHA256)}")
    file_name = f"cmu_us_{name}_arctic.tar.bz2"
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(source, file_name) if Path(source).is_dir() else Path(source)
        if re.match("https?://", source):
            url = source if source.endswith(".bz2") else f"{source.rstrip('/')}/{file_name}"
            _download(url, archive := Path(scratch, file_name), progress)
        with os_errors_as(f"cannot read {archive}"):
            found = checksum(archive)
        if found != (sha256 or SHA256[name]).lower():
            raise UniselError(
                f"the archive from {source} is not the expected one: its SHA-256 is {found}."
                " Try again, or pass that as --sha256 if you trust it"
            )
        _unpack(archive, corpus := Path(scratch, "corpus"))
        summary = build_voice(corpus, VOICES.place_for(name), force=force, progress=progress)
        if not any(corpus.glob("COPYING*")):
            log.warning("the archive has no licence file: see %s for its terms", HOME_PAGE)
        return summary


def _download(url: str, path: Path, progress: Progress) -> None:
    import requests

    with (
        os_errors_as(f"cannot download {url} (--from takes a mirror or a local archive)"),
        requests.get(url, stream=True, timeout=30) as response,
        path.open("wb") as file,
    ):
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        chunks = math.ceil(int(length) / _CHUNK) if length.isdecimal() else 0
        for chunk in progress(response.iter_content(_CHUNK), "downloading MiB", chunks):
            file.write(chunk)
            if max(file.tell(), chunks * _CHUNK) > MOST_BYTES:
                raise UniselError(f"{url} is larger than {MOST_BYTES / 1e9:g} GB")


def _unpack(archive: Path, folder: Path) -> None:
    folder.mkdir()
    size = 0
    try:
        with tarfile.open(archive) as tar:
            for count, member in enumerate(tar):
                size += member.size
                if size > MOST_BYTES or count > _MOST_MEMBERS:
                    raise UniselError(f"{archive.name} holds far more than a corpus would")
                wanted = _WANTED.fullmatch(member.name)
                if wanted and member.isreg() and (packed := tar.extractfile(member)):
                    (folder / wanted[1]).parent.mkdir(exist_ok=True)
                    with (folder / wanted[1]).open("wb") as file:
                        shutil.copyfileobj(packed, file)
    except (tarfile.TarError, EOFError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise UniselError(f"cannot unpack {archive.name}: {cause}") from None
