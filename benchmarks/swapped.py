"""How many wrong transcripts a build catches: one in twenty of bdl's changes places."""

import random
from pathlib import Path

from benchmarks.harness import Harness, print_table
from voices.builder import build_voice
from voices.corpus.layouts import read_corpus


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    entries = read_corpus(harness.data / "corpora" / "bdl").entries
    swapped = random.Random(0).sample(entries, len(entries) // 20)
    wrong = {entry.name: swapped[i - 1].text for i, entry in enumerate(swapped)}
    with harness.scratch() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        for entry in entries:
            (corpus / entry.audio.name).symlink_to(entry.audio)
            text = wrong.get(entry.name, entry.text)
            (corpus / f"{entry.name}.txt").write_text(text, encoding="utf-8")
        left_out = build_voice(corpus, Path(folder, "voice")).left_out.keys()
    rows = [
        ("swapped", len(wrong), len(left_out & wrong.keys())),
        ("right", len(entries) - len(wrong), len(left_out - wrong.keys())),
    ]
    print_table(["transcripts", "in the corpus", "left out"], rows)


if __name__ == "__main__":
    main()
