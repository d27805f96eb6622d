"""What --speed and --pitch cost in naturalness and word errors."""

from benchmarks.harness import Harness, print_table

CHANGES = ("--speed 1", "--speed 0.8", "--speed 1.5", "--pitch -4", "--pitch 4")


def row(harness: Harness, change: str) -> list[str]:
    scores = (
        harness.speak_and_judge("--voice", voice, *change.split())
        for voice in ("lj", harness.voice("slt"))
    )
    return [f"`{change}`", *(" / ".join(figures) for figures in scores)]


if __name__ == "__main__":
    bench = Harness.from_command_line(__doc__, first=100)
    print_table(["natural / WER %", "built-in", "slt"], (row(bench, c) for c in CHANGES))
