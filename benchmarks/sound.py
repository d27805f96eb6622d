"""How each voice sounds to the judge, beside the speaker herself and Festival Multisyn."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import JUDGED_TITLES, PEER, Harness, cells, print_table, run
from voices.corpus.read.layouts import read_corpus

HELD_OUT = slice(-50, None)  # ARCTIC's b0490 to b0539
Row = tuple[str, ...]


def harvard(harness: Harness, scratch: Path) -> Iterator[Row]:
    folders = {
        f"unisel, {speaker}": harness.speak(scratch / speaker, "--voice", harness.voice(speaker))
        for speaker in ("heart", "lj", "slt", "bdl", "linda")
    }
    folders["unisel, lj converted to john"] = harness.speak(scratch / "john", "--convert", "john")
    (festival := scratch / "festival").mkdir()
    run(*PEER, "say", harness.peer_voice(), harness.sentences, festival)
    folders["Festival Multisyn, slt"] = festival
    for title, verdict in zip(folders, harness.judge([*folders.values()]), strict=True):
        yield title, *cells(verdict)


def her_own_sentences(harness: Harness, scratch: Path) -> Iterator[Row]:
    entries = read_corpus(harness.corpus("slt")).entries[HELD_OUT]
    (sentences := scratch / "hers.txt").write_text("\n".join(e.text for e in entries), "utf-8")
    (recorded := scratch / "recorded").mkdir()
    for entry in entries:
        (recorded / entry.audio.name).symlink_to(entry.audio)
    harness = replace(harness, sentences=sentences)
    spoken = harness.speak(scratch / "spoken", "--voice", harness.voice("slt"))
    titles = ("slt's own recordings of 50 sentences", "unisel, slt, on those 50")
    for title, verdict in zip(titles, harness.judge([recorded, spoken]), strict=True):
        yield title, *cells(verdict)


if __name__ == "__main__":
    bench = Harness.from_command_line(__doc__)
    with bench.scratch() as work:
        rows = (row for part in (harvard, her_own_sentences) for row in part(bench, work))
        print_table(["", *JUDGED_TITLES], rows)
