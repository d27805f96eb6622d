"""Word error rate and predicted MOS of each voice, and of Festival Multisyn."""

from collections.abc import Iterator

from benchmarks.harness import PEER, Harness, print_table, run


def rows(harness: Harness) -> Iterator[tuple[object, ...]]:
    yield "built-in", *harness.speak_and_judge()
    for speaker in ("slt", "bdl"):
        yield speaker, *harness.speak_and_judge("--voice", harness.voice(speaker))
    with harness.scratch() as folder:
        run(*PEER, "say", harness.peer_voice(), harness.sentences, folder)
        yield "Festival Multisyn, slt", *harness.judge(folder)


if __name__ == "__main__":
    print_table(["voice", "WER %", "predicted MOS"], rows(Harness.from_command_line(__doc__)))
