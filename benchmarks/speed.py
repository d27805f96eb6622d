"""Speed and memory beside Festival Multisyn, on the same corpus and sentences."""

import json
from collections.abc import Iterator
from statistics import median

from benchmarks.harness import HELD_OUT, ONE_THREAD, PEER, UNISEL, Harness, print_table, run
from costs.plugins.registry import DEFAULT_JOIN_COST

ROUNDS = 3  # each figure is the median of these, with the engine and the peer taking turns
Row = tuple[str, str, str, str]


def speaking(harness: Harness) -> Iterator[Row]:
    voice, peer_voice = harness.voice("slt"), harness.peer_voice()
    reports: dict[str, list[dict[str, float]]] = {}
    with harness.scratch() as folder:
        for _ in range(ROUNDS):
            peer = run(*PEER, "say", peer_voice, harness.sentences, folder, environment=ONE_THREAD)
            reports.setdefault("peer", []).append(json.loads(peer.output))
            for cost in {DEFAULT_JOIN_COST, "euclidean", "occ-gmm"}:
                reports.setdefault(cost, []).append(harness.bench(voice, cost))

    for title, cost, key in (
        ("text to audio file", DEFAULT_JOIN_COST, "synth_cpu_s"),
        ("selection, `euclidean`", "euclidean", "select_cpu_s"),
        ("selection, `occ-gmm`", "occ-gmm", "select_cpu_s"),
    ):
        ours, theirs = (median(r["audio_s"] / r[key] for r in reports[n]) for n in (cost, "peer"))
        yield title, f"{ours:.0f}× real time", f"{theirs:.0f}×", f"{ours / theirs:.1f}× as fast"
    ours, theirs = (max(r["peak_rss_mb"] for r in reports[n]) for n in (DEFAULT_JOIN_COST, "peer"))
    yield "peak memory", f"{ours:.0f} MB", f"{theirs:.0f} MB", f"{ours / theirs:.2f}"


def starting(harness: Harness) -> Iterator[Row]:
    with harness.scratch() as folder:
        (one := folder / "one.txt").write_text(harness.lines()[0], encoding="utf-8")
        say = (*UNISEL, "say", "--voice", harness.voice("slt"), "--file", one)
        times = []
        for _ in range(2 * ROUNDS + 1):
            # Festival's own clock, so that its Python driver's start-up is not held against it.
            peer = json.loads(run(*PEER, "say", harness.peer_voice(), one, folder).output)
            times.append((run(*say, "-o", folder / "a.wav").wall_s, peer["process_s"]))
    ours, theirs = map(median, zip(*times, strict=True))
    yield "a new process, one sentence", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"


def building(harness: Harness) -> Iterator[Row]:
    theirs = harness.build_peer().cpu_s
    with harness.scratch() as folder:
        (corpus := folder / "unlabelled").mkdir()
        for part in ("wav", "etc"):
            (corpus / part).symlink_to(harness.corpus("slt") / part)
        ours = run(*UNISEL, "voice", "build", corpus, "-o", folder / "voice", *HELD_OUT).cpu_s
    title = "CPU time to build slt; Festival is given labels"
    yield title, f"{ours:.0f} s", f"{theirs:.0f} s", f"{ours / theirs:.2f}"


if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__)
    parts = (row for part in (building, speaking, starting) for row in part(harness))
    print_table(["", "unisel", "Festival", "ratio"], parts)
