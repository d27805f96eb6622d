"""Which takes to leave out for how they sound. Voices and conversions share these rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import log
from costs.pitch import HOP_SECONDS, track_pitch
from costs.spectra import centred_frames, fft_size, mel_filters, power_spectra
from voices.corpus.advice import flaw_warnings
from voices.corpus.read.windows import timed_name, windows
from voices.corpus.screen.quality import Quality, measure_quality

_KINDS = ("silent", "stranger", "clipped", "narrow", "noisy", "quiet")  # the worst first
_ENOUGH_SECONDS = 600  # of speech, for a voice to do without its faulty takes
_SAME_NOISE = 3  # dB; a take this near the median is not worse than the rest
_LONGEST_CHECKED = 15  # seconds of a long recording that are judged together

# For telling a take that is unlike the rest.
_RATE = 16_000
_WINDOW = 400  # samples
_BANDS = 40
_HIGHEST = 7000.0  # Hz; microphones and coders differ most above this
_LEVEL = 0.1  # the standard deviation to which each take is scaled
_FEWEST_FRAMES = 20  # that are voiced
_STEADY_FRAMES = 200  # a take with fewer may be further off by chance, so its distance is shrunk
_FEWEST_TAKES = 8
_LEAST_VARIANCE = 0.01
_MOST_DISTANCE = 1.75  # times the median distance
_OTHER_PITCH = 0.25  # octaves


class Voiceprint(NamedTuple):
    """The shape of the spectrum in a take's voiced frames, and their pitch."""

    mean: Array  # (bands,)
    covariance: Array  # (bands, bands)
    frames: int
    pitch: float  # the median, in Hz

    @classmethod
    def of(cls, audio: Array, sample_rate: int) -> Self | None:
        """Return None if too little is voiced."""
        audio = resample(audio, sample_rate, _RATE)
        f0 = track_pitch(audio, _RATE)
        frames = centred_frames(audio, _WINDOW, round(HOP_SECONDS * _RATE))
        voiced = np.flatnonzero(f0[: len(frames)])
        if len(voiced) < _FEWEST_FRAMES:
            return None
        powers = power_spectra(frames[voiced] * (_LEVEL / audio.std()), _RATE)
        shapes = np.log(powers @ mel_filters(_RATE, fft_size(_RATE), _BANDS, _HIGHEST))
        shapes -= shapes.mean(axis=1, keepdims=True)
        covariance = np.cov(shapes.T, dtype=np.float32)
        return cls(shapes.mean(axis=0), covariance, len(voiced), float(np.median(f0[voiced])))


def strangers(prints: Mapping[str, Voiceprint]) -> dict[str, str]:
    """Name the takes that are far from the median take, and say how. It needs no speaker model."""
    if len(prints) < _FEWEST_TAKES:
        return {}
    means, covariances, frames, pitches = map(np.array, zip(*prints.values(), strict=True))
    # The spectrum changes within a take because its sounds do. A Mahalanobis distance under that
    # covariance discounts what different words would explain, and leaves the speaker and the room.
    within = covariances.mean(axis=0) + _LEAST_VARIANCE * np.eye(_BANDS)
    offsets = means - np.median(means, axis=0)
    distances = np.sqrt(np.sum(offsets * np.linalg.solve(within, offsets.T).T, axis=1))
    distances *= np.minimum(frames / _STEADY_FRAMES, 1) ** 0.25
    usual_pitch = np.median(pitches)
    limit = _MOST_DISTANCE * max(np.median(distances), 1)  # copies of one take are 0 apart
    return {
        name: _difference(pitch, usual_pitch)
        for name, distance, pitch in zip(prints, distances, pitches, strict=True)
        if distance > limit
    }


def _difference(pitch: float, usual: float) -> str:
    if abs(np.log2(pitch / usual)) > _OTHER_PITCH:
        return (
            f"it sounds like another speaker, or a put-on voice: its pitch is {pitch:.0f} Hz,"
            f" where the rest have {usual:.0f}"
        )
    return "it sounds unlike the rest, as if from another speaker, microphone or room"


class Profile(NamedTuple):
    """How a take sounds."""

    seconds: float
    quality: Quality
    voiceprint: Voiceprint | None

    @classmethod
    def of(cls, audio: Array, sample_rate: int) -> Self:
        quality = measure_quality(audio, sample_rate)
        silent = "silent" in quality.faults()
        voiceprint = None if silent else Voiceprint.of(audio, sample_rate)
        return cls(len(audio) / sample_rate, quality, voiceprint)


class Screened(NamedTuple):
    """The reasons, by the take's name."""

    left_out: dict[str, str]
    flawed: dict[str, str]  # the takes that are kept in spite of a fault


def screen(takes: Mapping[str, Profile]) -> Screened:
    """Leave out the takes with each kind of fault, if half of the speech or ten minutes remain."""
    faults = {name: take.quality.faults() for name, take in takes.items()}
    for name, reason in _strangers(takes).items():
        faults[name]["stranger"] = reason
    kept = set(takes)
    enough = min(_ENOUGH_SECONDS, _seconds(takes, takes) / 2)
    for kind in _KINDS:
        faulty = {name for name in kept if kind in faults[name]}
        if kind == "noisy" and faulty:
            usual = median(takes[name].quality.clearance for name in kept)
            faulty = {n for n in faulty if takes[n].quality.clearance < usual - _SAME_NOISE}
        if kind == "silent" or _seconds(takes, kept - faulty) >= enough:
            kept -= faulty
    reasons = {name: "; ".join(found.values()) for name, found in faults.items() if found}
    return Screened(
        {name: reason for name, reason in reasons.items() if name not in kept},
        {name: reason for name, reason in reasons.items() if name in kept},
    )


def good_sounds(
    sounds: Iterable[tuple[str, tuple[Array, int]]], most_seconds: float
) -> Iterator[tuple[Array, int]]:
    """Yield the good parts of named sounds, and warn of the rest. Read about `most_seconds`."""
    files, seconds = [], 0.0
    takes: dict[str, Profile] = {}
    for name, (audio, rate) in sounds:
        parts = _named_parts(name, audio, rate)
        files.append((parts, audio, rate))
        takes |= {part: Profile.of(samples, rate) for part, samples in parts.items()}
        if (seconds := seconds + len(audio) / rate) >= most_seconds:
            break
    left_out, flawed = screen(takes)
    for name, reason in sorted(left_out.items()):
        log.warning("left out %s: %s", name, reason)
    for warning in flaw_warnings(flawed):
        log.warning("%s", warning)
    for parts, audio, rate in files:
        good = [samples for part, samples in parts.items() if part not in left_out]
        if good:
            yield audio if len(good) == len(parts) else np.concatenate(good), rate


def _named_parts(name: str, audio: Array, rate: int) -> dict[str, Array]:
    if len(audio) <= _LONGEST_CHECKED * rate:
        return {name: audio}
    parts = windows([audio], rate, _LONGEST_CHECKED)
    return {timed_name(name, start, start + len(part) / rate): part for start, part in parts}


def _strangers(takes: Mapping[str, Profile]) -> dict[str, str]:
    """Compare only takes with the same faults, since a fault changes the sound too."""
    groups: dict[tuple[str, ...], dict[str, Voiceprint]] = defaultdict(dict)
    for name, take in takes.items():
        if take.voiceprint:
            groups[tuple(take.quality.faults())][name] = take.voiceprint
    found: dict[str, str] = {}
    for kinds, prints in groups.items():
        if not kinds or 2 * len(prints) > len(takes):
            found |= strangers(prints)
    return found


def _seconds(takes: Mapping[str, Profile], names: Iterable[str]) -> float:
    return sum(takes[name].seconds for name in names)
