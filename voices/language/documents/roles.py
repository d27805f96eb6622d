"""What a page says that an element is for, by EPUB's types, ARIA's roles and common classes."""

import re

from voices.language.documents import tags
from voices.language.documents.tree import Element

#: A book's apparatus, as a warning names it.
CONTENTS, NOTES = "a table of contents", "notes"
_ONE_NOTE = {"footnote", "endnote", "rearnote"}
_APPARATUS = {
    **dict.fromkeys(("toc", "toc-brief", "loi", "lot"), CONTENTS),
    **dict.fromkeys((*_ONE_NOTE, "footnotes", "endnotes", "rearnotes"), NOTES),
    "index": "an index",
    "colophon": "a colophon",
}
_NOTE_CLASSES = {"footnote", "footnotes", "endnote", "endnotes"}
_HIDDEN = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))")
_SHOWN_AS_BLOCK = re.compile(r"(?i)(?<![\w-])display\s*:\s*(?:block|flex|grid|list-item|table)")
# Page numbers, and links that lead back from a note or to a heading's own address.
_ASIDE_TYPES = {"pagebreak", "backlink", "referrer"}
_ASIDE_CLASSES = {"pagenum", "pageno", "headerlink", "mw-editsection", "mw-cite-backlink"}
_LONGEST_ASIDE = 30  # characters; with more, someone has forgotten to close the element
_LINE_NUMBER = re.compile(r"(?i)lnum|line[-_]?(?:no|num|number)|verse[-_]?(?:no|num|number)")
_STANZAS = {"stanza", "linegroup", "lg", "line-block"}
_VERSE = {*_STANZAS, "poem", "poetry", "verse", "song", "hymn"}
_LINE = re.compile(r"l|line\d*|verse|i\d+|indent\d*")


def types(element: Element) -> set[str]:
    """Return an element's EPUB types and ARIA roles, without their prefixes."""
    words = f"{element.get('epub:type')} {element.get('role')}".lower().split()
    return {word.removeprefix("doc-").removeprefix("z3998:") for word in words}


def classes(element: Element) -> set[str]:
    return set(element.get("class").lower().split())


def is_silent(element: Element) -> bool:
    """Is it unseen, or a mere label such as a page's number, which no listener will miss?"""
    if element.tag in tags.UNSEEN or (element.tag == "dialog" and "open" not in element.attributes):
        return True
    if not element.attributes:
        return False
    own = classes(element)
    if element.attributes.get("hidden", "until-found") != "until-found":
        return True
    if _HIDDEN.search(element.get("style")) or element.get("display") == "none":
        return "mwe-math-mathml-a11y" not in own  # Wikipedia shows a picture of each formula
    if "katex-html" in own:  # a second copy of a formula
        return True
    if is_label(element):
        return (text := element.short_text()) is not None and len(text) <= _LONGEST_ASIDE
    return any(map(_LINE_NUMBER.fullmatch, own)) and bool(
        re.fullmatch(r"\W*\d+\w?\W*", element.short_text() or "")
    )


def is_label(element: Element) -> bool:
    """Is it marked as a page's number, or as a link that only leads back?"""
    return bool(classes(element) & _ASIDE_CLASSES or types(element) & _ASIDE_TYPES)


def unreadable(element: Element) -> tuple[str, str] | None:
    """If an element is seen but not read, return what a warning calls one, and several."""
    if element.tag == "nav" or "navigation" in types(element):
        return "menu", "menus"
    if element.tag in ("select", "textarea"):
        return "field of a form", "fields of forms"
    if element.tag in ("iframe", "embed", "frame"):
        return "embedded page", "embedded pages"
    if element.get("aria-hidden") == "true":
        return "text that is marked as not for speech", "texts that are marked as not for speech"
    return None


def apparatus(element: Element) -> str | None:
    """Say which part of a book's apparatus an element is, if any."""
    if not element.attributes or element.tag == "a":  # a link has the type of what it leads to
        return None
    marked = _note_classes(element) | types(element)
    return next((name for kind, name in _APPARATUS.items() if kind in marked), None)


def is_one_note(element: Element) -> bool:
    return bool((_note_classes(element) | types(element)) & _ONE_NOTE)


def _note_classes(element: Element) -> set[str]:
    # Other elements of the type "note" are tips and warnings, which belong to the text.
    if element.tag == "aside" and "note" in element.get("epub:type").split():
        return {"footnote"}
    return classes(element) & _NOTE_CLASSES if element.tag in tags.BLOCKS else set()


def is_block(element: Element) -> bool:
    return element.tag in tags.BLOCKS or bool(_SHOWN_AS_BLOCK.search(element.get("style")))


def is_verse(element: Element) -> bool:
    return bool(element.attributes and (classes(element) | types(element)) & _VERSE)


def is_line(element: Element, parent: Element) -> bool:
    """Is an element of a poem just one of its lines?"""
    own = classes(element)
    if own & _STANZAS or any(child.tag in tags.BLOCKS for child in element.elements()):
        return False
    if element.tag == "span":
        return any(map(_LINE.fullmatch, own)) or is_block(element)
    if any(child.tag == "br" for child in element.elements()):
        return False
    is_named = any(map(_LINE.fullmatch, own)) or bool(classes(parent) & _STANZAS)
    return element.tag == "div" or (element.tag in ("p", "li") and is_named)


def is_line_of_svg(element: Element) -> bool:
    is_placed = element.tag == "tspan" and bool(element.attributes.keys() & {"x", "y", "dy"})
    return element.tag == "text" or is_placed
