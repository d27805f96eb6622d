"""What --speed and --pitch cost in word errors and predicted MOS."""

from benchmarks.harness import Harness, print_table

CHANGES = ("--speed 0.8", "--speed 1.5", "--pitch -4", "--pitch 4")


def row(harness: Harness, change: str) -> list[str]:
    scores = (
        harness.speak_and_judge("--voice", voice, *change.split())
        for voice in ("lj", harness.voice("slt"))
    )
    return [f"`{change}`", *(f"{wer} / {mos:.2f}" for wer, mos in scores)]


if __name__ == "__main__":
    bench = Harness.from_command_line(__doc__)
    print_table(["WER % / predicted MOS", "built-in", "slt"], (row(bench, c) for c in CHANGES))
