"""How clear and how like their speakers voices of five and ten minutes are, and one chapter's."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import JUDGED_TITLES, Harness, print_table
from voices.builder import build_voice
from voices.catalogue import describe
from voices.corpus.read.layouts import read_corpus

FIRST_RECORDINGS = (("slt", 100), ("slt", 199), ("bdl", 199))


def small_voice(harness: Harness, speaker: str, count: int) -> Path:
    corpus, folder = harness.data / "corpora" / speaker, harness.work / f"{speaker}-{count}"
    if not folder.exists():
        build_voice(corpus, folder, exclude=[e.name for e in read_corpus(corpus).entries[count:]])
    return folder


def chapter_voice(harness: Harness) -> Path:
    if not (folder := harness.work / "chapters-one").exists():
        build_voice(harness.data / "corpora" / "chapters" / "one", folder)
    return folder


def rows(harness: Harness) -> Iterator[list[str]]:
    voices = {
        f"{speaker}, first {count} takes": (small_voice(harness, speaker, count), speaker)
        for speaker, count in FIRST_RECORDINGS
    }
    voices["`chapters/one`"] = chapter_voice(harness), ""
    for title, (voice, speaker) in voices.items():
        with harness.scratch() as folder:
            speech, cosine = harness.speak(Path(folder), "--voice", voice), ""
            if speaker:
                recordings = {speaker: harness.recordings(speaker)[0].parent}
                cosine = f"{harness.likeness(speech, recordings)['cosine'][speaker]:.2f}"
            yield [title, f"{describe(voice).minutes:.0f}", *harness.figures(speech), cosine]


if __name__ == "__main__":
    print_table(["", "minutes", *JUDGED_TITLES, "cosine"], rows(Harness.from_command_line(__doc__)))
