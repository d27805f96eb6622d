"""unisel text"""

from collections.abc import Iterable
from itertools import chain

from synth.cli import common
from voices.language.reading import require_words, sentences
from voices.language.scanning import Token, scan
from voices.language.ssml import scan_ssml
from voices.language.user_lexicon import read_lexicon

_ANY_HERTZ = 150  # pitch has no bearing on the words


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "text", "show the words to be spoken, line by line")
    common.add_text_options(parser)
    parser.add_argument("--phones", action="store_true", help="show ARPAbet with stress instead")
    parser.set_defaults(run=_run)


def _run(options: common.Options) -> None:
    text = common.given_text(options)
    lexicon = read_lexicon(options.lexicon)
    lines = text.removesuffix("\n").split("\n")
    scanned: Iterable[Iterable[Token]]
    if options.ssml:  # a document may have many lines
        documents = filter(str.strip, lines) if options.lines else [text]
        scanned = [scan_ssml(document, lexicon, _ANY_HERTZ) for document in documents]
    else:
        scanned = (scan(line, lexicon) for line in lines)
    require_words(chain(*scanned) if options.ssml else scan(text, lexicon))
    for tokens in scanned:
        words = [word for sentence in sentences(tokens) for word in sentence.words]
        if options.phones:
            print(" | ".join(" ".join(word.phones) for word in words))
        else:
            print(" ".join(word.text for word in words))
