"""How well each voice's pitch follows people's readings of ARCTIC's last 50 sentences."""

import json
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Harness, print_table, run
from benchmarks.sound import HELD_OUT
from voices.corpus.read.layouts import read_corpus

READERS = ("slt", "bdl", "kathleen")
#: Each voice, and whose readings it is compared with.
CASES = {"heart": READERS, "lj": READERS, "slt": ("slt",)}


def gather(harness: Harness, reader: str, folder: Path) -> list[str]:
    """Link a reader's recordings into a folder, and return their sentences."""
    entries = read_corpus(harness.corpus(reader)).entries[HELD_OUT]
    folder.mkdir()
    for entry in entries:
        (folder / entry.audio.name).symlink_to(entry.audio)
    return [entry.text for entry in entries]


def figures(harness: Harness, speech: Path, readers: list[Path]) -> tuple[str, float]:
    options = (f"--reader={folder}" for folder in readers)
    verdict = json.loads(run(harness.data / "tools/judge", "intonation", speech, *options).output)
    return f"{verdict['agreement']:.2f} ± {verdict['margin']:.2f}", verdict["spread"]


if __name__ == "__main__":
    bench = Harness.from_command_line(__doc__)
    with bench.scratch() as work:
        texts, *_ = [gather(bench, reader, work / reader) for reader in READERS]
        (work / "text.txt").write_text("\n".join(texts), "utf-8")
        bench = replace(bench, sentences=work / "text.txt")
        rows = [
            (
                "slt's recordings",
                "bdl, kathleen",
                *figures(bench, work / "slt", [work / "bdl", work / "kathleen"]),
            )
        ]
        for voice, names in CASES.items():
            spoken = bench.speak(work / f"{voice} spoken", "--voice", bench.voice(voice))
            rows.append(
                (voice, ", ".join(names), *figures(bench, spoken, [work / n for n in names]))
            )
        print_table(["", "against", "agreement", "spread"], rows)
