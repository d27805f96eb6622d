"""Time a screen reader's request, from its socket to the first samples at the sound card.

The request goes through the real speech-dispatcher. The card is a named pipe, so its own buffer
is not counted. eSpeak NG's module is timed in the same way, if it is installed.
"""

import argparse
import os
import select
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.harness import UNISEL, Harness, print_table, run
from benchmarks.private_dispatcher import Client, configure, environment, running

QUIET_SECONDS = 0.1  # with no samples for so long, a message is over


def first_audio(client: Client, card: int, request: str, interrupted: str) -> float:
    """Return the milliseconds to a request's first samples, perhaps while a text is spoken."""
    if interrupted:
        client.ask("SPEAK")
        client.ask(f"{interrupted}\n.")
        for _ in range(20):  # about as a card would take them
            select.select([card], [], [])
            os.read(card, 480)
            time.sleep(0.01)
    start = time.perf_counter()
    if interrupted:
        client.ask("CANCEL self")
        while not client.has_event("CANCELED", "END"):
            if card in select.select([card, client.fileno()], [], [])[0]:
                os.read(card, 2**20)
        while select.select([card], [], [], 0)[0]:
            os.read(card, 2**20)
    command, _, text = request.partition("\n")
    client.ask(command)
    if text:
        client.ask(f"{text}\n.")
    select.select([card], [], [])
    waited = time.perf_counter() - start
    client.ask("CANCEL self")
    while select.select([card], [], [], QUIET_SECONDS)[0]:
        os.read(card, 2**20)
    while client.event() not in ("CANCELED", "END"):
        pass
    return 1000 * waited


def rows(client: Client, card: int, lines: list[str], count: int) -> Iterator[list[str]]:
    keys = [f"KEY {key}" for key in [*"etaoinshr.7", "space", "enter", "control_c"]]
    sentences = [f"SPEAK\n{line}" for line in lines]
    # Without their full stops, so that the first sentence is as long as any can be.
    pages = ["SPEAK\n" + " ".join(lines[n : n + 60]).replace(".", "") for n in range(100)]
    cases = {
        "a key": (keys, 0, ""),
        "a sentence": (sentences, 0, ""),
        "a sentence, at rate 50": (sentences, 50, ""),
        "a page with no punctuation, at rate 50": (pages, 50, ""),
        "a key that stops a page, at rate 50": (keys, 50, " ".join(lines[:60])),
    }
    speakers = [("unisel", "lj"), ("unisel", "john")]
    if "espeak-ng" in client.ask("LIST OUTPUT_MODULES"):
        speakers.append(("espeak-ng", ""))
    for module, voice in speakers:
        client.ask(f"SET self OUTPUT_MODULE {module}")
        client.ask(f"SET self SYNTHESIS_VOICE {voice}" if voice else "SET self VOICE_TYPE male1")
        first_audio(client, card, "KEY a", "")  # which loads the voice, and opens the card
        for title, (requests, rate, interrupted) in cases.items():
            client.ask(f"SET self RATE {rate}")
            chosen = islice(cycle(requests), count)
            times = [first_audio(client, card, request, interrupted) for request in chosen]
            figures = (f"{figure:.1f}" for figure in np.percentile(times, [50, 95, 100]))
            yield [f"{module} {voice}".strip(), title, *figures]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50, help="requests of each kind")
    count = parser.parse_args().count
    with tempfile.TemporaryDirectory() as folder:
        lines = Harness.in_folder(home := Path(folder)).lines()
        configure(home, 'SymbolsPreproc "char"\nSymbolsPreprocFile "symbols.dic"\n', "libao")
        os.mkfifo(home / "sound")
        card = os.open(home / "sound", os.O_RDWR)
        run(*UNISEL, "speechd", "install", "--voice", "lj", environment=environment(home))
        with running(home) as client:
            header = ["module", "request", "median, ms", "95%", "slowest"]
            print_table(header, rows(client, card, lines, count))
