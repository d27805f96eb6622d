"""What a build catches and loses, in corpora that are clean, spoiled or wrongly transcribed."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.harness import Harness, print_table
from costs.audio.reading import read_audio
from costs.audio.samples import resample
from costs.common.arrays import Array
from voices.corpus.align.aligner import Aligner, Alignment
from voices.corpus.align.learned import align_together
from voices.corpus.prepare import examine
from voices.corpus.read.layouts import Entry, read_corpus
from voices.corpus.screen.sound import Profile, screen
from voices.corpus.screen.verdicts import judge
from voices.language import find_language, words_of

TAKES = 100  # of each speaker
SPEAKERS = ("bdl", "kathleen", "slt", "linda")
RATE = 16_000
SPOILED_SHARE = 10  # one in this many
WORD_FAULTS = ("wrong", "missing", "added")


def noisy(audio: Array, rate: int) -> Array:
    """Add white noise, 15 dB below the take."""
    return audio + np.random.default_rng(0).normal(0, audio.std() / 5.6, len(audio))


#: By the word that a right reason has in it.
SPOILERS: dict[str, Callable[[Array, int], Array]] = {
    "clipped": lambda audio, rate: (3 * audio / np.abs(audio).max()).clip(-1, 1),
    "noisy": noisy,
    "narrow": lambda audio, rate: resample(resample(audio, rate, 8000), 8000, rate),
}


def audio_row(speaker: str, corpora: dict[str, list[Entry]]) -> list[str]:
    """Spoil each tenth of the corpus in turn, or put another speaker's takes in its place."""
    sounds = {entry.name: read_audio(entry.audio) for entry in corpora[speaker]}
    clean = {name: Profile.of(*sound) for name, sound in sounds.items()}
    spoiled = {
        word: [Profile.of(spoil(audio, rate), rate) for audio, rate in sounds.values()]
        for word, spoil in SPOILERS.items()
    }
    others = [corpora[other] for other in SPEAKERS if other != speaker]
    spoiled["another speaker"] = [
        Profile.of(*read_audio(others[i % SPOILED_SHARE % len(others)][i].audio))
        for i in range(TAKES)
    ]
    row = [speaker, str(sum(map(len, screen(clean))))]
    for word, takes in spoiled.items():
        named = 0
        for tenth in range(SPOILED_SHARE):
            changed = dict(list(zip(clean, takes, strict=True))[tenth::SPOILED_SHARE])
            reasons = screen(clean | changed).left_out
            named += sum(word in reasons.get(name, "") for name in changed)
        row.append(str(named))
    return row


def miswritten(text: str, fault: str, vocabulary: list[str], rng: random.Random) -> str:
    """Change one word. A new one is drawn from the corpus's running text, so many are short."""
    words = text.split()
    i = rng.randrange(len(words))
    new = rng.choice([word for word in vocabulary if word != words[i].strip(".,").lower()])
    words[i : i + (fault != "added")] = [] if fault == "missing" else [new]
    return " ".join(words)


def word_row(speaker: str, entries: list[Entry], aligner: Aligner) -> list[str]:
    """Give each tenth of the corpus in turn one fault a transcript."""
    rng = random.Random(1)
    read, alignments = partial(words_of, language=aligner.language), aligner.cache
    vocabulary = [word.text for entry in entries for word in read(entry.text)]
    faults = [WORD_FAULTS[i % len(WORD_FAULTS)] for i in range(len(entries))]
    wrong = [
        replace(entry, text=miswritten(entry.text, fault, vocabulary, rng))
        for entry, fault in zip(entries, faults, strict=True)
    ]
    tasks = [
        (entry, read(entry.text), RATE, aligner._replace(cache=alignments / kind))
        for kind, some in (("right", entries), ("wrong", wrong))
        for entry in some
    ]
    for kind in ("right", "wrong"):
        (alignments / kind).mkdir(parents=True, exist_ok=True)
    findings = [examine(*task) for task in tasks]
    good, bad = findings[: len(entries)], findings[len(entries) :]
    caught = []
    for tenth in range(SPOILED_SHARE):
        mixed = good.copy()
        mixed[tenth::SPOILED_SHARE] = bad[tenth::SPOILED_SHARE]
        blamed = _blamed(mixed, aligner)
        caught += [
            faults[i] for i in range(tenth, len(good), SPOILED_SHARE) if entries[i].name in blamed
        ]
    counts = [f"{caught.count(fault)} of {faults.count(fault)}" for fault in WORD_FAULTS]
    return [speaker, *counts, str(len(caught)), str(len(_blamed(good, aligner)))]


def _blamed(findings: list[tuple[Alignment, Profile | None]], aligner: Aligner) -> set[str]:
    alignments = [replace(alignment) for alignment, _ in findings]  # copies, to be filled in
    align_together(alignments, aligner.language)
    profiles = {alignment.entry.name: profile for alignment, profile in findings if profile}
    left_out = judge(alignments, profiles, aligner).left_out
    return {name for name, reason in left_out.items() if reason.blames_transcript}


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    corpora = {}
    for speaker in SPEAKERS:
        # The limits were set on the first and last takes, so the middle ones are the fairest.
        entries = read_corpus(harness.data / "corpora" / speaker).entries
        corpora[speaker] = entries[(len(entries) - TAKES) // 2 :][:TAKES]
    print_table(
        [f"of {TAKES} takes", "clean, but named", *SPOILERS, "another speaker"],
        (audio_row(speaker, corpora) for speaker in SPEAKERS),
    )
    corpora["slt without labels"] = [replace(entry, labels=None) for entry in corpora["slt"]]
    kept, english = harness.work / "alignments", find_language("en")
    cases = [(name, corpora[name], Aligner(english, False, kept / name)) for name in corpora]
    german = read_corpus(harness.data / "corpora" / "kerstin").entries[600:][:TAKES]
    cases += [
        ("bdl, learned aligner", corpora["bdl"], Aligner(english, True, kept)),
        ("kerstin, German", german, Aligner(find_language("de"), True, kept)),
    ]
    print_table(
        [f"of {TAKES} transcripts", *WORD_FAULTS, "all caught", "right ones lost"],
        (word_row(*case) for case in cases),
    )


if __name__ == "__main__":
    main()
