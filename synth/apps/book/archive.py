"""The ZIP file that an EPUB is. Nothing in it is ever written to the disk."""

import posixpath
import unicodedata
import zipfile
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from costs.common.errors import UniselError
from costs.common.formats import Damage
from costs.common.zips import TooLarge, open_zip, read_member
from voices.language.documents.html import decode_html
from voices.language.documents.tree import Element
from voices.language.documents.xml import NotWellFormed, parse_xml

MOST_UNPACKED = 4 * 2**30  # bytes in all, with pictures and sound
MOST_TEXT = 50 * 2**20  # bytes of markup; ten hours of speech are less than one MB
_ENCRYPTION = "META-INF/encryption.xml"
_ENCRYPTED_FLAG, _UTF8_FLAG = 1, 0x800


class Archive:
    def __init__(self, file: IO[bytes], path: Path) -> None:
        self._path, self._text_read = path, 0
        try:
            self._zip = open_zip(file)
        except (Damage, OSError) as error:
            raise self.damaged(str(error)) from None
        entries = self._zip.infolist()
        if sum(entry.file_size for entry in entries) > MOST_UNPACKED:
            raise self._too_large(f"it unpacks to more than {MOST_UNPACKED >> 30} GB")
        # A book that was made on Windows or a Mac may spell a name in two ways.
        named = {_name(entry): entry for entry in entries} | {e.filename: e for e in entries}
        self._entries = {_folded(name): entry for name, entry in named.items()} | named
        self._locked: set[str] = set()  # encrypted files; often only fonts, which are not read
        if self.name_of(_ENCRYPTION):
            references = self.xml(_ENCRYPTION).find_all("cipherreference")
            self._locked = {self.name_of(unquote(r.get("URI"))) for r in references}

    def name_of(self, name: str) -> str:
        """Return the archive's own spelling of a name, or "" if it has no such file."""
        entry = self._entries.get(name) or self._entries.get(_folded(name))
        return entry.filename if entry else ""

    def locate(self, link: str, source: str) -> tuple[str, str]:
        """Return the file and the fragment that a link in the file `source` leads to."""
        target, _, fragment = link.strip().partition("#")
        # As in a URL, ".." goes no higher than the root.
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), unquote(target)))
        name = name.lstrip("/") if target else source
        return self.name_of(name) or name, unquote(fragment)

    def read(self, name: str, most: int) -> bytes:
        entry = self._entry(name)
        if entry.flag_bits & _ENCRYPTED_FLAG or entry.filename in self._locked:
            raise UniselError(f"{self._path} is encrypted: unisel needs a copy without DRM")
        try:
            return read_member(self._zip, entry.filename, most)
        except TooLarge:
            raise self._too_large(f"{name} unpacks to more than {most >> 20} MB") from None
        except (Damage, OSError) as error:
            raise self.damaged(str(error)) from None

    def reserve_text(self, names: list[str]) -> None:
        """Count files of markup against the limit, before any time is spent on them."""
        self._text_read += sum(self._entry(name).file_size for name in names)
        self.require_room(self._text_read)

    def text(self, name: str) -> str:
        data = self.read(name, MOST_TEXT)
        try:
            return decode_html(data, name, xml=True)
        except UniselError:
            raise self.damaged(f"{name} is not text; it may be encrypted") from None

    def xml(self, name: str) -> Element:
        self.reserve_text([name])
        try:
            return parse_xml(self.text(name), name)
        except NotWellFormed as error:
            raise self.damaged(f"{name} is not XML: {error}") from None

    def require_room(self, characters: int) -> None:
        if characters > MOST_TEXT:
            raise self._too_large(f"its text unpacks to more than {MOST_TEXT >> 20} MB")

    def damaged(self, cause: str) -> UniselError:
        return UniselError(f"{self._path} is damaged, or is not an EPUB: {cause}")

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if not (own := self.name_of(name)):
            raise self.damaged(f"it has no {name}")
        return self._entries[own]

    def _too_large(self, cause: str) -> UniselError:
        return UniselError(f"{self._path} is too large for a book: {cause}")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _name(entry: zipfile.ZipInfo) -> str:
    """An EPUB's names are UTF-8. If no flag says so, zipfile has taken them for DOS's."""
    if entry.flag_bits & _UTF8_FLAG:
        return entry.filename
    return entry.filename.encode("cp437", "replace").decode(errors="replace")
