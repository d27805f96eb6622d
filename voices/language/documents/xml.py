"""XML, as in an EPUB's files. Expat parses it, and nothing is ever read from outside."""

import re
from html.entities import html5
from xml.parsers import expat

from costs.common.errors import UniselError, log
from voices.language.documents.tree import Element, Text, plain_name, standing_for

MOST_ENTITIES = 1000  # that a file declares; an older Expat crashes on a long chain of them
MOST_GROWTH = 10  # times its own length, that a file's entities may make it
_REFERENCE = re.compile(r"&(#?[\w.:-]+);")
_BUILT_IN = ("amp", "lt", "gt", "quot", "apos")
_PREFIXES = {"http://www.idpf.org/2007/ops": "epub", "http://www.w3.org/2001/10/synthesis": "ssml"}


class NotWellFormed(ValueError):
    def __init__(self, cause: str, entities: dict[str, str]) -> None:
        super().__init__(cause)
        self.entities = entities  # those that were declared before the fault


def parse_xml(source: str, name: str) -> Element:
    """Return a nameless element that holds the root. `name` is the file's, for messages.

    >>> parse_xml('<!DOCTYPE p [<!ENTITY it "tea">]><p>Caf&eacute; &it;</p>', "a.xml").text()
    'Café tea'
    """
    return _Parser(source, name).parse()


class _Parser:
    def __init__(self, source: str, name: str) -> None:
        self._source, self._name = source, name
        self._data = source.lstrip().encode(errors="replace")  # no blank may come first
        self._byte, self._character = 0, len(source) - len(source.lstrip())
        self._room = MOST_GROWTH * len(source)  # characters that may still come
        self._open = [Element("")]
        self._prefixes: dict[str, str] = {}  # the usual one for each of the file's own
        self._entities: dict[str, str] = {}
        self._declared = 0
        self._has_html_entities = self._in_cdata = self._has_warned = False

        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = self._declare
        parser.SkippedEntityHandler = self._keep_as_written
        # Expat then asks for a DTD, even if the file names none.
        parser.ExternalEntityRefHandler = self._outside
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.UseForeignDTD(True)

    def parse(self) -> Element:
        try:
            self._parser.Parse(self._data, True)
        except expat.ExpatError as error:
            if "amplification" in str(error):  # Expat's own limit
                raise self._too_large() from None
            raise NotWellFormed(str(error), self._entities) from None
        finally:
            del self._parser  # it refers back to us, and would keep the tree in memory
        return self._open[0]

    def _start(self, tag: str, given: dict[str, str]) -> None:
        self._use_room(len(tag) + sum(len(name) + len(value) for name, value in given.items()))
        for name, value in given.items():
            if name.startswith("xmlns:") and value in _PREFIXES:
                self._prefixes[name.removeprefix("xmlns:")] = _PREFIXES[value]
        element = Element(plain_name(tag), source=self._here())
        for name, value in given.items():
            prefix, colon, rest = name.rpartition(":")
            element.attributes[self._prefixes.get(prefix, prefix) + colon + rest] = value
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        self._open.pop()

    def _characters(self, text: str) -> None:
        self._use_room(len(text))
        here = self._here()
        if not self._in_cdata and (reference := _REFERENCE.match(self._source, here)):
            self._open[-1].children += standing_for(text, here, len(reference[0]))
        else:
            self._open[-1].children.append(Text(text, here))

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        self._declared += 1
        if self._declared > MOST_ENTITIES:
            raise UniselError(f"{self._name} declares more than {MOST_ENTITIES} entities")
        if value is not None and not is_parameter:
            self._entities[name] = value

    def _keep_as_written(self, name: str, is_parameter: bool) -> None:
        if not is_parameter:
            self._characters(f"&{name};")

    def _outside(self, context: str | None, *_: str | None) -> int:
        """Expat wants another file. For any DTD it gets HTML's entities, and otherwise nothing."""
        if context is None and not self._has_html_entities:
            self._has_html_entities = True
            dtd = self._parser.ExternalEntityParserCreate(None)
            dtd.EntityDeclHandler = None
            dtd.Parse(_html_entities(self._source), True)
        elif context is not None and not self._has_warned:
            self._has_warned = True
            log.warning("left out text that %s takes from another file", self._name)
        return 1

    def _use_room(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            raise self._too_large()

    def _too_large(self) -> UniselError:
        return UniselError(
            f"{self._name} has entities that make it over {MOST_GROWTH} times as long"
        )

    def _here(self) -> int:
        """Return the parser's place in characters; it counts bytes."""
        passed = self._data[self._byte : self._parser.CurrentByteIndex]
        self._byte += len(passed)
        self._character += len(passed.decode())
        return self._character


def _html_entities(source: str) -> str:
    """Declare those of HTML's entities that a file uses, such as &nbsp;."""
    used = set(_REFERENCE.findall(source)).difference(_BUILT_IN)
    declarations = []
    for name in used:
        if value := "".join(f"&#38;#{ord(letter)};" for letter in html5.get(f"{name};", "")):
            declarations.append(f'<!ENTITY {name} "{value}">')
    return "".join(declarations)
