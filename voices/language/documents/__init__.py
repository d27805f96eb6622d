"""Files with structure, in any language: what is to be spoken, and where the longer pauses go."""

from pathlib import Path

from costs.common.errors import UniselError
from costs.common.text_files import read_bytes, read_text
from voices.language.documents.document import Document, Scope
from voices.language.documents.gaps import Layout
from voices.language.documents.plain import from_plain_text

__all__ = ["Document", "Layout", "Scope", "read_document"]

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")


def read_document(path: Path, encoding: str | None = None, scope: Scope = Scope.PAGE) -> Document:
    """Read HTML, Markdown or plain text, as the file's extension says."""
    suffix = path.suffix.lower()
    if suffix == ".epub":
        raise UniselError(f"{path} is an e-book: use `unisel book {path} -o book.m4b`")
    if suffix not in (*_HTML, *_MARKDOWN):
        return from_plain_text(read_text(path, encoding))
    # The parsers are imported only when needed, so that a short text starts quickly.
    if suffix in _MARKDOWN:
        from voices.language.documents.markdown import from_markdown

        return from_markdown(read_text(path, encoding), scope)
    from voices.language.documents.html import decode_html, from_html

    is_xml = suffix == ".xhtml"
    source = decode_html(read_bytes(path), str(path), encoding, xml=is_xml)
    return from_html(source, scope, xml_name=str(path) if is_xml else "")
