"""unisel text"""

from synth.cli import common
from synth.synthesizer import require_words
from voices.language import words_of
from voices.language.user_lexicon import read_lexicon


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "text", "show the words to be spoken, line by line")
    common.add_text_options(parser)
    parser.add_argument("--phones", action="store_true", help="show ARPAbet with stress instead")
    parser.set_defaults(run=_run)


def _run(options: common.Options) -> None:
    text = common.given_text(options)
    lexicon = read_lexicon(options.lexicon, options.encoding)
    require_words(text, lexicon)
    for line in text.removesuffix("\n").split("\n"):
        words = words_of(line, lexicon)
        if options.phones:
            print(" | ".join(" ".join(word.phones) for word in words))
        else:
            print(" ".join(word.text for word in words))
