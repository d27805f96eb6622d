"""What --speed and --pitch cost the default voice in naturalness and word errors."""

from benchmarks.harness import JUDGED_TITLES, Harness, print_table

CHANGES = ("--speed 1", "--speed 0.8", "--speed 1.5", "--pitch -4", "--pitch 4")

if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__, first=100)
    rows = ([f"`{change}`", *harness.speak_and_judge(*change.split())] for change in CHANGES)
    print_table(["", *JUDGED_TITLES], rows)
