"""Distilled voices beside their teachers: python -m benchmarks.distilling WORK TEACHER

Outside English, pass --sentences. The judge's error rate is then of characters.
"""

import argparse
import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import soundfile

from benchmarks.harness import UNISEL, Harness, run
from costs.common.arrays import Array
from voices.distilling.kokoro import RESPELLINGS, Kokoro
from voices.distilling.piper import Piper
from voices.distilling.teachers import open_teacher
from voices.language import find_language, words_of
from voices.language.codes import for_whisper


def from_espeak(teacher: Kokoro | Piper, line: str) -> tuple[Array, int]:
    """Have a teacher read eSpeak NG's own phones, as its makers' programs do."""
    is_piper = isinstance(teacher, Piper)
    voice = teacher.espeak_voice if isinstance(teacher, Piper) else teacher.language
    espeak = (
        "espeak-ng",
        "-q",
        "--ipa",
        "-v",
        "en-us" if voice == "en" and not is_piper else voice,
    )
    clauses = re.findall(r"([^,.;:?!]+)([,.;:?!]?)", line)  # eSpeak NG drops the punctuation
    written = " ".join(" ".join(run(*espeak, "--", t).output.split()) + mark for t, mark in clauses)
    for phone, symbol in {} if is_piper else RESPELLINGS.items():
        written = written.replace(phone, symbol)
    return teacher.read_symbols(written)


def read_all(read: Callable[[str], tuple[Array, int]], lines: list[str], folder: Path) -> float:
    """Return the seconds of speech for a second of CPU."""
    folder.mkdir()
    seconds, began = 0.0, time.process_time()
    for number, (audio, rate) in enumerate(map(read, lines)):
        soundfile.write(folder / f"{number:04d}.wav", audio, rate)
        seconds += len(audio) / rate
    return seconds / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("teacher")
    parser.add_argument("--voice", help="one that is distilled already")
    parser.add_argument("--sentences", type=Path, help="default: text/harvard-test.txt")
    parser.add_argument("--own-phones", action="store_true", help="also judge it on eSpeak's")
    options = parser.parse_args()
    harness, teacher = Harness.in_folder(options.work), open_teacher(options.teacher)
    harness = replace(harness, sentences=options.sentences or harness.sentences)
    language, lines = find_language(teacher.language), harness.lines()
    with harness.scratch() as scratch:
        if not (voice := options.voice):
            done = run(
                *UNISEL, "voice", "distill", options.teacher, "-o", voice := scratch / "voice"
            )
            print(f"distilled in {done.wall_s / 60:.1f} min, with {done.peak_mb:.0f} MB")
        folders = [scratch / "teacher", harness.speak(scratch / "pupil", "--voice", voice)]
        speed = read_all(
            lambda line: teacher.read(line, words_of(line, language=language), language),
            lines,
            folders[0],
        )
        own_speed = harness.bench(voice, "overlap")["synth_x_real_time"]
        print(f"the teacher makes {speed:.1f} times real time, and the voice {own_speed:.0f}")
        if options.own_phones and isinstance(teacher, Kokoro | Piper):
            folders.append(scratch / "own-phones")
            read_all(partial(from_espeak, teacher), lines, folders[-1])
        judge = (
            harness.data / "tools" / "judge",
            "speech",
            "--language",
            for_whisper(language.code),
        )
        print(run(*judge, harness.sentences, *folders).output)


if __name__ == "__main__":
    main()
