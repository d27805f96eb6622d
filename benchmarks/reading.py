"""How well English is read: python -m benchmarks.reading

By itself, it scores the tables in $UNISEL_DATA/text. `write` and `count` give the misread words per
1,000 in any text, as a judge marks them.
"""

import argparse
import logging
import os
import re
import shlex
import sys
import time
from pathlib import Path

from benchmarks import reading_sheet
from benchmarks.harness import UNISEL, print_table, run
from recipes.homographs import marked_sentences
from recipes.letter_to_sound import split_words, word_accuracy
from voices.language import words_of
from voices.language.english.homographs import senses

EVERYDAY = Path(__file__).parents[1] / "tests/voices/language/english/homographs.txt"


def rows_of(table: Path) -> list[list[str]]:
    return [line.split("\t") for line in table.read_text("utf-8").split("\n") if line]


def readings_right(table: Path) -> tuple[int, int]:
    """Count the texts whose words are exactly one of the accepted readings."""
    rows = rows_of(table)
    said = (" ".join(word.text for word in words_of(row[0])) for row in rows)
    return sum(one in row[1].split(" | ") for one, row in zip(said, rows, strict=True)), len(rows)


def sounds_right(data: Path, name: str) -> tuple[int, int]:
    """Count the words said nearer to their right sound than to a wrong one, by the data's tool."""
    scorer = data / "tools" / "score_homographs.py"
    output = run(sys.executable, scorer, shlex.join(UNISEL), data / "text" / name).output
    right, count = re.findall(r"\((\d+)/(\d+)\)", output)[0]
    return int(right), int(count)


def everyday_right() -> tuple[int, int]:
    marked = list(marked_sentences(EVERYDAY))
    right = sum(
        senses(word)[number].phones in (said.phones for said in words_of(text) if said.text == word)
        for text, word, number in marked
    )
    return right, len(marked)


def microseconds_a_word(text: str) -> float:
    start = time.process_time()
    count = len(words_of(text))
    return 1e6 * (time.process_time() - start) / count


def score_tables() -> None:
    data = Path(os.environ["UNISEL_DATA"])
    texts = data / "text"
    words_of("Zorblat will read 5 books.")  # loads the models
    speeds = {
        "Harvard sentences": (texts / "harvard-test.txt").read_text("utf-8"),
        "Wikipedia sentences": "\n".join(row[0] for row in rows_of(texts / "homographs-eval.tsv")),
    }
    timed = [(name, f"{microseconds_a_word(text):.1f}") for name, text in speeds.items()]
    held_out = split_words()[1]
    counts = {
        "homographs, Wikipedia": sounds_right(data, "homographs-eval.tsv"),
        "homographs, everyday": everyday_right(),
        "held-out CMUdict words": (round(word_accuracy(held_out) * len(held_out)), len(held_out)),
        "nemo.tsv": readings_right(texts / "nemo.tsv"),
    }
    print_table(
        ("test", "cases", "right, %"),
        ((name, count, f"{100 * right / count:.1f}") for name, (right, count) in counts.items()),
    )
    print()
    print_table(("text, read for the first time", "µs a word"), timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    write = commands.add_parser("write", help="write a sheet", description=reading_sheet.__doc__)
    write.add_argument("texts", type=Path, help="has a folder of .txt files for each kind of text")
    write.add_argument("sheet", type=Path)
    write.add_argument("--words", type=int, default=3000, help="of each kind; default: 3000")
    commands.add_parser("count", help="count a marked sheet").add_argument("sheet", type=Path)
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # some sentences quote other scripts
    if options.command == "write":
        print(reading_sheet.write(options.texts, options.sheet, options.words), "rows need a mark")
    elif options.command == "count":
        rates = reading_sheet.rates(options.sheet)
        print_table(
            ("kind", "words", "misread per 1,000"),
            ((r.kind, r.words, f"{r.per_thousand:.1f} ± {r.margin:.1f}") for r in rates),
        )
    else:
        score_tables()


if __name__ == "__main__":
    main()
