"""What to tell the person who has just built a voice: how clear it may be, and what to do next."""

from collections.abc import Mapping

import numpy as np

from voices.language.languages import ENGLISH
from voices.store.summary import Summary

#: Minutes of speech, and the percentage of such a voice's words that a speech recogniser mishears.
USUAL_ERRORS = ((5, 16), (10, 13), (55, 6))
_NATURAL_ERRORS = 4  # in a person's own recordings
#: Minutes of ordinary sentences, and how many different diphones they usually hold.
_USUAL_DIPHONES = ((0, 0), (1, 390), (5, 780), (10, 980), (30, 1290))
_NARROW_COVERAGE = 0.75  # of the usual number
_OTHER_LANGUAGES = "An hour of speech usually gives a clear voice. With much less, record more."
_MOSTLY_KEPT = 0.9
_FLAWS_NAMED = 10


def advice_for(summary: Summary) -> str:
    """Say in a few lines how clear a voice like this usually is, and how to improve it."""
    if summary.language != ENGLISH:  # the usual figures were measured only for English
        return "\n".join([_OTHER_LANGUAGES, *_faults(summary)])
    lines = [_clarity(summary.minutes)]
    usual_diphones = np.interp(summary.minutes, *np.transpose(_USUAL_DIPHONES))
    if summary.diphones < _NARROW_COVERAGE * usual_diphones:
        lines.append("This one has few different sounds for its length, so expect it to do worse.")
    lines += _faults(summary)
    if goal := next((row for row in USUAL_ERRORS if row[0] > 1.2 * summary.minutes), None):
        lines.append(
            f"Next, record more: at {goal[0]} minutes, about {goal[1]}% are misheard."
            " `unisel voice script` lists the most useful sentences."
        )
    return "\n".join(lines)


def flaw_warnings(flawed: Mapping[str, str]) -> list[str]:
    """Name the first few takes that were kept in spite of a fault, and count the others."""
    named = sorted(flawed.items())[:_FLAWS_NAMED]
    warnings = [f"kept {name}, for lack of enough better speech, but {why}" for name, why in named]
    if len(flawed) > len(named):
        warnings.append(f"and kept {len(flawed) - len(named)} more with such flaws")
    return warnings


def _faults(summary: Summary) -> list[str]:
    lines = []
    if summary.missing_phones:
        lines.append(f"Nothing in it has {' '.join(summary.missing_phones)}: record words that do.")
    if summary.flawed:
        lines.append("The flaws in its recordings will be heard: record those again if you can.")
    if summary.recordings < _MOSTLY_KEPT * (summary.recordings + len(summary.left_out)):
        lines.append("Much was left out: mend what the reasons name, and build again.")
    return lines


def _clarity(minutes: float) -> str:
    sizes, errors = zip(*USUAL_ERRORS, strict=True)
    if minutes < 0.8 * sizes[0]:
        return (
            f"A voice of only {minutes:.1f} minutes is usually hard to follow: a speech recogniser"
            f" mishears more than {errors[0]}% of its words."
        )
    usual = np.interp(np.log(minutes), np.log(sizes), errors)
    return (
        f"A speech recogniser usually mishears about {usual:.0f}% of the words of a voice of"
        f" {minutes:.0f} minutes, and {_NATURAL_ERRORS}% of a person's."
    )
