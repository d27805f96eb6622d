"""Voices in German and Russian: the cost of building them, their speed, and how they sound."""

import json
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import TOOLS, UNISEL, Harness, cells, print_table, run
from costs.plugins.registry import DEFAULT_JOIN_COST

RUSSIAN = Path("/usr/share/festival/voices/russian/msu_ru_nsh_clunits")  # Debian's festvox-ru


def without_labels(corpus: Path, folder: Path) -> Path:
    """Link only a Festvox corpus's audio and text into a folder."""
    for path in [corpus / "etc" / "txt.done.data", *corpus.glob("wav/*.wav")]:
        if not (link := folder / path.relative_to(corpus)).exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return folder


def row(harness: Harness, code: str, corpus: Path) -> list[str]:
    voice = harness.work / code
    build = run(*UNISEL, "voice", "build", corpus, "--language", code, "-o", voice)
    speed = harness.bench(voice, DEFAULT_JOIN_COST)["synth_x_real_time"]
    speech = harness.speak(harness.work / f"{code}-speech", "--voice", voice)
    options = ("--language", code, "--only=cer", "--only=natural")
    verdict = json.loads(run(TOOLS / "judge", "speech", harness.sentences, speech, *options).output)
    figures = dict(zip(verdict["margin"], cells(verdict), strict=True))
    return [code, f"{build.wall_s:.0f}", f"{speed:.0f}", figures["cer"], figures["natural"]]


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    corpora = {
        "de": (harness.corpus("kerstin"), "german-test.txt"),
        "ru": (without_labels(RUSSIAN, harness.work / "russian-corpus"), "russian-test.txt"),
    }
    print_table(
        ["language", "seconds to build", "x real time", "CER %", "natural"],
        (
            row(replace(harness, sentences=harness.data / "text" / sentences), code, corpus)
            for code, (corpus, sentences) in corpora.items()
        ),
    )


if __name__ == "__main__":
    main()
