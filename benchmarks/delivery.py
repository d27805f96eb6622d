"""What --speed and --pitch cost in word errors and predicted MOS, with the built-in voice."""

from benchmarks.harness import Harness, print_table

CHANGES = ("--speed 1", "--speed 0.8", "--speed 1.5", "--pitch -4", "--pitch 4")

if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__)
    rows = ((f"`{change}`", *harness.speak_and_judge(*change.split())) for change in CHANGES)
    print_table(["", "WER %", "predicted MOS"], rows)
