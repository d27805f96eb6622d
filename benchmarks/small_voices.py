"""How clear and how like their speakers voices of five and ten minutes are, and one chapter's."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import JUDGED_TITLES, Harness, print_table
from voices.catalogue import describe
from voices.corpus.read.layouts import read_corpus

FIRST_RECORDINGS = (("slt", 100), ("slt", 199), ("bdl", 199))


def small_voice(harness: Harness, speaker: str, count: int) -> Path:
    others = read_corpus(harness.corpus(speaker)).entries[count:]
    return harness.built(f"{speaker}-{count}", speaker, *(f"--exclude={e.name}" for e in others))


def rows(harness: Harness) -> Iterator[list[str]]:
    voices = {
        f"{speaker}, first {count} takes": (small_voice(harness, speaker, count), speaker)
        for speaker, count in FIRST_RECORDINGS
    }
    voices["`chapters/one`"] = harness.built("chapters-one", "chapters/one"), ""
    for title, (voice, speaker) in voices.items():
        with harness.scratch() as folder:
            speech, cosine = harness.speak(folder, "--voice", voice), ""
            if speaker:
                cosine = f"{harness.likeness(speech, [speaker])['cosine'][speaker]:.2f}"
            yield [title, f"{describe(voice).minutes:.0f}", *harness.figures(speech), cosine]


if __name__ == "__main__":
    print_table(["", "minutes", *JUDGED_TITLES, "cosine"], rows(Harness.from_command_line(__doc__)))
