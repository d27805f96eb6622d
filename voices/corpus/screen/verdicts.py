"""Which of a corpus's recordings to leave out, and the true reason for each."""

from collections import Counter

from voices.corpus.prepare import Finding, Reading
from voices.corpus.screen.sound import Verdicts, screen
from voices.corpus.screen.word_fit import word_faults


def judge(findings: list[Finding], reading: Reading) -> Verdicts:
    """Judge the audio first: bad audio does not match a right transcript either."""
    takes = {finding.entry.name: finding.take for finding in findings if finding.take}
    left_out, flawed = screen(takes)
    kinds = Counter(kind for take in takes.values() for kind in take.quality.faults())
    widespread = {kind for kind, count in kinds.items() if 2 * count > len(takes)}

    remaining = [finding for finding in findings if finding.entry.name not in left_out]
    aligned = {f.entry.name: (f.aligned, f.words) for f in remaining if f.aligned}
    trusted = sum(not (finding.aligned or finding.fault) for finding in remaining)
    misread = word_faults(aligned, reading.language, trusted, learned=reading.learns)
    for finding in remaining:
        name = finding.entry.name
        if not (fault := finding.fault or misread.get(name)):
            continue
        if not (flaw := flawed.pop(name, "")):
            left_out[name] = fault
        elif (own := takes[name].quality.faults().keys()) and own <= widespread:
            left_out[name] = f"{flaw}; and {fault}"  # most others match in spite of that flaw
        else:
            left_out[name] = flaw
    return Verdicts(left_out, flawed)
