import argparse
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from itertools import accumulate, chain
from typing import cast

from costs.common.errors import UniselError
from synth.apps.cli import common
from synth.apps.cli.book import chosen_chapters
from synth.reading import ANY_HERTZ
from voices.catalogue import language_of
from voices.language import Language, find_language
from voices.language.documents import Layout
from voices.language.front_end import UserLexicon
from voices.language.languages import ENGLISH
from voices.language.ssml import scan_ssml
from voices.language.ssml.in_documents import with_readings
from voices.language.text.reading import Sentence, require_words, sentences
from voices.language.text.token import Token
from voices.language.user_lexicon import read_lexicon
from voices.language.utterance import Word


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "text", _run, "show the words to be spoken, line by line")
    common.add_text_options(parser)
    language = parser.add_mutually_exclusive_group()
    common.add_language_option(cast("argparse.ArgumentParser", language))
    language.add_argument("--voice", help="read in the language of this voice")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--phones", action="store_true", help="show phones with stress instead")
    add("--guessed", action="store_true", help="list the guessed words, as a lexicon to correct")
    parser.add_argument("--everything", action="store_true", help="of an EPUB, as for `book`")
    parser.add_argument("--chapters", metavar="2,4-6", help="only these, as for `book`")


def _text(options: common.Options, language: Language) -> str:
    is_document = options.file and not options.ssml
    if options.chapters is not None and not is_document:
        raise UniselError("--chapters needs a book: give one with --file, and without --ssml")
    if not is_document or (options.chapters is None and options.file.suffix.lower() != ".epub"):
        return common.given_text(options)
    from synth.apps.book.book import open_book, warn_of_other_language  # slow to import

    book = open_book(options.file, options.encoding, everything=options.everything)
    warn_of_other_language(book.language, language.base_code)
    if options.chapters is not None:
        book = book.only(set(chosen_chapters(options.chapters, len(book.chapters))))
    return book.text


def _run(options: common.Options) -> None:
    language = language_of(options.voice) if options.voice else find_language(options.language)
    text = _text(options, language)
    language.start()
    lexicon, scan = read_lexicon(options.lexicon, language), language.scan
    lines = text.removesuffix("\n").split("\n")
    if options.guessed:
        _print_guessed([*filter(str.strip, lines)] if options.lines else [text], lexicon, options)
        return
    rows: Iterable[Iterable[Word]]
    if options.ssml:  # a document may have many lines
        documents = filter(str.strip, lines) if options.lines else [text]
        scanned = [scan_ssml(document, lexicon, ANY_HERTZ) for document in documents]
        require_words(chain(*scanned), language=language)
        rows = (_words(tokens, language) for tokens in scanned)
    else:
        require_words(scan(text, lexicon), language=language)
        if options.lines:
            rows = (_words(scan(line, lexicon), language) for line in lines)
        else:
            rows = _words_by_line(_scan_whole(text, lexicon), lines, language)
    for words in rows:
        if options.phones:
            print(" | ".join(" ".join(word.phones) for word in words))
        else:
            print(" ".join(word.text for word in words))


def _scan_whole(text: str, lexicon: UserLexicon) -> Iterable[Token]:
    """Scan as `say` does, with the readings of formulas, headings' numerals and `ssml:ph`."""
    whole = Layout(text).text
    assert isinstance(whole, str)
    return with_readings(lexicon.language.scan(whole, lexicon), whole, lexicon)


def _print_guessed(texts: list[str], lexicon: UserLexicon, options: common.Options) -> None:
    from voices.language.english.guessed import guessed_lexicon  # no other command needs it

    language = lexicon.language
    if language.request != ENGLISH:
        raise UniselError(
            f"--guessed is only for English: the front end of {language.name} does not tell what"
            " it guesses. --phones shows how each word is said"
        )
    scan = partial(scan_ssml, usual_hertz=ANY_HERTZ) if options.ssml else _scan_whole
    require_words((token for text in texts for token in scan(text, lexicon)), language=language)
    for line in guessed_lexicon(texts, scan, lexicon):
        print(line)


def _words(tokens: Iterable[Token], language: Language) -> list[Word]:
    return [word for sentence in sentences(tokens, language) for word in _as_spoken(sentence)]


def _as_spoken(sentence: Sentence) -> list[Word]:
    pairs = zip(sentence.words, sentence.cues, strict=True)
    return [word._replace(text=cue.spoken or word.text) for word, cue in pairs]


def _words_by_line(
    tokens: Iterable[Token], lines: list[str], language: Language
) -> list[list[Word]]:
    """Read the lines as one text, as `say` does. A word goes with the line on which it starts."""
    line_ends = list(accumulate(len(line) + 1 for line in lines))
    rows: list[list[Word]] = [[] for _ in lines]
    for sentence in sentences(tokens, language):
        for word, cue in zip(_as_spoken(sentence), sentence.cues, strict=True):
            rows[bisect_right(line_ends, cue.span[0])].append(word)
    return rows
