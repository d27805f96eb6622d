"""How much of uncut chapters, each with its text as one file, a build keeps."""

from benchmarks.harness import Harness, print_table
from costs.audio.reading import seconds_of
from voices.builder import build_voice


def row(harness: Harness, name: str) -> list[object]:
    corpus = harness.corpus("chapters") / name
    minutes = sum(map(seconds_of, corpus.glob("*.mp3"))) / 60
    summary = build_voice(corpus, harness.work / f"chapters-{name}")
    share = summary.minutes / minutes
    return [name, f"{minutes:.1f}", f"{summary.minutes:.1f}", f"{share:.0%}", summary.recordings]


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    rows = (row(harness, name) for name in ("one", "two"))
    print_table(["chapters", "minutes", "kept", "share", "sentences and phrases"], rows)


if __name__ == "__main__":
    main()
