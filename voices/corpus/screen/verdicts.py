"""Which takes to leave out, the true reason for each, and whether enough is left for a voice.

The audio is judged before the words, because bad audio does not match a right transcript either.
"""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from costs.audio.reading import sample_rate_of, stream_audio
from costs.common.errors import UniselError, log
from voices.corpus.align.aligner import Aligner, Alignment
from voices.corpus.read.layouts import Corpus, Entry
from voices.corpus.read.reasons import MISMATCH, Reason
from voices.corpus.read.windows import LONGEST_TAKE, excerpts
from voices.corpus.screen.quality import faults_of
from voices.corpus.screen.sound import Profile, screen
from voices.corpus.screen.word_fit import word_faults
from voices.language import Language
from voices.language.text.identification import other_language

_REASONS_SHOWN = 3
_MOST_SAMPLES = 50  # transcripts


class Verdicts(NamedTuple):
    kept: list[Alignment]
    left_out: dict[str, Reason]
    flawed: dict[str, str]  # the faults of the takes that are kept in spite of them


def judge(
    alignments: list[Alignment], profiles: Mapping[str, Profile], aligner: Aligner
) -> Verdicts:
    bad_audio, flawed = screen(profiles)
    left_out = {name: Reason(text) for name, text in bad_audio.items()}
    kinds = Counter(kind for profile in profiles.values() for kind in profile.quality.faults())
    widespread = {kind for kind, count in kinds.items() if 2 * count > len(profiles)}

    remaining = [each for each in alignments if each.entry.name not in left_out]
    trusted = sum(not (each.aligned or each.fault) for each in remaining)
    misread = word_faults((each for each in remaining if each.aligned), aligner, trusted)
    kept = []
    for each in remaining:
        name, fault = each.entry.name, each.fault
        if name in misread:
            fault = Reason(misread[name], blames_transcript=True)
        if not fault:
            kept.append(each)
        elif not (flaw := flawed.pop(name, "")):
            left_out[name] = fault
        elif (own := profiles[name].quality.faults().keys()) and own <= widespread:
            # Most takes match in spite of this flaw, so it is not the whole cause.
            left_out[name] = fault._replace(text=f"{flaw}; and {fault.text}")
        else:
            left_out[name] = Reason(flaw)
    return Verdicts(kept, left_out, flawed)


def why_unmatched(entry: Entry) -> Reason:
    """Give the reason that nothing in a long recording follows its text."""
    rate = sample_rate_of(entry.audio)
    (opening,) = excerpts(stream_audio(entry.audio), rate, [(0, LONGEST_TAKE)])
    faults = faults_of(opening, rate)
    return Reason("; ".join(faults)) if faults else Reason(MISMATCH, blames_transcript=True)


def require_enough(
    corpus: Path, kept: int, left_out: Mapping[str, Reason], language: Language, old: Path | None
) -> None:
    """Refuse a voice of no takes, or to replace the voice `old` with under half of a corpus."""
    hint = ""
    if sum(reason.blames_transcript for reason in left_out.values()) > kept:
        hint = f"; if the corpus is not in {language.code!r}, set --language"
    if not kept:
        raise UniselError(f"{corpus} has no usable recording ({_first_reasons(left_out)}){hint}")
    if old and kept < len(left_out):
        raise UniselError(
            f"the voice {old} is not replaced, because {len(left_out)} of {kept + len(left_out)}"
            f" recordings were left out ({_first_reasons(left_out)})."
            f" Mend them, choose another name, or pass --force{hint}"
        )
    if hint:
        log.warning("most recordings are left out%s", hint)


def _first_reasons(left_out: Mapping[str, Reason]) -> str:
    reasons = [f"{name}: {reason.text}" for name, reason in sorted(left_out.items())]
    if len(reasons) > _REASONS_SHOWN:
        reasons[_REASONS_SHOWN:] = [f"and {len(reasons) - _REASONS_SHOWN} more"]
    return "; ".join(reasons) or "it has no audio files, or all are excluded"


def require_language(corpus: Corpus, language: Language) -> None:
    """Refuse a corpus, before any slow work, if most of its transcripts are in another language."""
    sample = corpus.entries[:: len(corpus.entries) // _MOST_SAMPLES + 1]
    votes = Counter(filter(None, (other_language(entry.text, language) for entry in sample)))
    if 2 * votes.total() > len(sample):
        ((other, _),) = votes.most_common(1)
        raise UniselError(
            f"the transcripts in {corpus.folder} seem to be in the language {other!r}, not in"
            f" {language.code!r}: pass --language {other}, or --force if {language.code} is right"
        )
