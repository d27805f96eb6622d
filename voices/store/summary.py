"""What a voice holds and what it lacks."""

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Self

import numpy as np

from costs.common import formats
from costs.common.arrays import Array
from costs.phones import PAUSE_ID, PhoneSet
from voices.store.units import HALVES


@dataclass(frozen=True)
class Summary:
    description: str  # of what a synthetic voice was made from; a recorded one has none
    sample_rate: int
    recordings: int
    minutes: float
    units: int  # half-phones
    diphones: int  # different ones
    missing_phones: list[str]
    left_out: dict[str, str]  # the reason for each recording
    realigned: dict[str, str] = field(default_factory=dict)  # what was wrong with its labels
    flawed: dict[str, str] = field(default_factory=dict)  # what is wrong, though it was kept
    # Voices from before there were other languages do not store these.
    language: str = "en"  # a language code
    front_end: str = ""  # the front end and its version, when the voice was built
    phones: int = 41  # in its phone set, with the pause

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """A field that is missing or of the wrong type raises `Damage`."""
        needed = (
            each
            for each in fields(cls)
            if each.name in stored or each.default is each.default_factory is MISSING
        )
        summary = cls(**{each.name: formats.field(stored, each.name, each.type) for each in needed})
        formats.require(summary.phones > 1, "it has no phones")
        return summary

    def __str__(self) -> str:
        possible = self.phones**2 - 1  # a pause never follows a pause
        share = self.diphones / possible
        lines = [
            *filter(None, [self.description]),
            f"language    {', by '.join(filter(None, [self.language, self.front_end]))}",
            f"recordings  {self.recordings}",
            f"minutes     {self.minutes:.1f}, at {self.sample_rate} Hz",
            f"units       {self.units} half-phones",
            f"diphones    {self.diphones} of {possible} pairs of phones ({share:.0%})",
        ]
        if self.missing_phones:
            lines.append(f"missing     {' '.join(self.missing_phones)}; similar phones stand in")
        lines.append(f"left out    {len(self.left_out)}")
        if not self.description:  # a teacher's takes cannot be mended, so the reasons do not matter
            lines += [f"  {name}: {reason}" for name, reason in self.left_out.items()]
        for title, reasons in (("realigned", self.realigned), ("flawed", self.flawed)):
            if reasons:
                lines.append(f"{title:12}{len(reasons)}")
                lines += [f"  {name}: {reason}" for name, reason in reasons.items()]
        return "\n".join(lines)


def coverage(phone_ids: Array, phones: PhoneSet) -> dict[str, Any]:
    """Return the fields of a `Summary` that follow from the voice's phones, in spoken order."""
    pairs = np.zeros((len(phones), len(phones)), bool)
    pairs[phone_ids[:-1], phone_ids[1:]] = True
    pairs[PAUSE_ID, PAUSE_ID] = False  # from one recording's last pause to the next one's first
    missing = [phone.name for phone, row in zip(phones, pairs, strict=True) if not row.any()]
    units = HALVES * len(phone_ids)
    return {
        "units": units,
        "diphones": int(pairs.sum()),
        "missing_phones": missing,
        "phones": len(phones),
    }
