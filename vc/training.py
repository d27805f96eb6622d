"""Training a conversion from two speakers' speech."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import tee

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from costs.pitch import FULL_RANGE, HOP_SECONDS
from vc.calibration import calibrated
from vc.cepstra import ORDER, warp_matrix
from vc.matching import Frames, context_cost, nearest
from vc.model import Facts, Model
from vc.regression import Mixture, Regression
from vc.speaker import Sound, Speaker
from vc.tc_inca import MOST_ITERATIONS, Alignment, tc_inca

COEFFICIENTS = 24  # that are matched, besides c0
SOURCE_SECONDS, TARGET_SECONDS = 300, 600  # of speech; more is sampled
MOST_CONTEXT, MOST_MIXTURES = 40, 64
_SHORT_CONTEXT, _LONG_CONTEXT, _SECONDS_FOR_LONG_CONTEXT = 8, 10, 60
_MOST_CHOSEN_MIXTURES = 16
_MATCHING_RIDGE, _FINAL_RIDGE = 1000, 400  # in pairs of frames
# The broad shape of the envelope tells the phones apart, and half of the matches pair two different
# phones. So trusting the GMM less there gives clearer speech, though less like the target's.
_BROAD_COEFFICIENTS = 8
_LEAST_LIKENESS = 0.2  # down to this, less likeness also strengthens the final ridge
_C0_WEIGHT = 0.7  # loudness tells phones apart too
# Pitch-adaptive smoothing and PSOLA both blunt the formants, so fine detail is exaggerated.
_SHARPENING = 1 + 0.3 * (np.arange(ORDER + 1, dtype=np.float32) / ORDER) ** 1.5
_WARPS = 1.025 ** np.arange(-11, 12)  # factors on the formants to try, from 0.76 to 1.31
_WARP_FRAMES = 3000  # of each speaker, on which they are tried


@dataclass(frozen=True)
class Settings:
    """How to train. A setting that is None is chosen from the audio.

    >>> Settings(context=4).sizes(seconds=100)  # T, and the number of mixtures
    (4, 10)
    """

    context: int | None = None  # the paper's T, in frames of 10 ms; 0 is INCA
    mixtures: int | None = None
    source_pitch: tuple[float, float] | None = None  # the lowest and the highest, in Hz
    target_pitch: tuple[float, float] | None = None
    silence_db: float | None = None  # how far below the loud frames silence starts
    paper: bool = False  # the paper's start, regression and converter, for comparison
    likeness: float = 1  # the GMM's share in the envelope; a plain warp has the rest

    def __post_init__(self) -> None:
        if not 0 <= self.likeness <= 1:
            raise UniselError("the likeness must be from 0 to 1")
        if self.context not in (None, *range(0, MOST_CONTEXT + 1, 2)):
            raise UniselError(f"the context must be an even number from 0 to {MOST_CONTEXT}")
        if self.mixtures not in (None, *range(1, MOST_MIXTURES + 1)):
            raise UniselError(f"the number of mixtures must be from 1 to {MOST_MIXTURES}")
        for lowest, highest in filter(None, (self.source_pitch, self.target_pitch)):
            if not 0 < lowest < highest < np.inf or lowest >= FULL_RANGE[1]:
                raise UniselError("a pitch range is a lower and a higher pitch, such as 70 250")
        if self.silence_db is not None and not 0 < self.silence_db <= 100:
            raise UniselError("silence must start between 0 and 100 dB below the speech")

    def sizes(self, seconds: float) -> tuple[int, int]:
        """Return T and the number of mixtures, where the lesser speaker has this much speech."""
        context = _SHORT_CONTEXT if seconds < _SECONDS_FOR_LONG_CONTEXT else _LONG_CONTEXT
        mixtures = np.sqrt(seconds)
        if self.paper:  # with no ridge, a regression needs more frames for each mixture
            mixtures /= 4
        mixtures = np.clip(round(mixtures), 1, _MOST_CHOSEN_MIXTURES)
        return context if self.context is None else self.context, self.mixtures or int(mixtures)


def train(
    source: Iterable[Sound],
    target: Iterable[Sound],
    settings: Settings = Settings(),
    progress: Progress = silent,
) -> Model:
    """Learn to make `source` sound like `target`. The same sounds give the same model.

    Each side is pairs of (n,) float samples from -1 to 1 and their rate in Hz, with at least 5 s of
    speech in all. The two need not say the same words. Only as many pairs are taken as are needed.

    >>> from synth import Synthesizer
    >>> speech = Synthesizer().synthesize("The same voice, played slowly, sounds larger. " * 3)
    >>> model = train([(speech.audio, 24_000)], [(speech.audio, 19_200)], Settings(mixtures=1))
    >>> round(float(np.exp(model.target_pitch.mean - model.source_pitch.mean)), 1)
    0.8
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # otherwise rounding would depend on the number of cores
        source, again = tee(source)
        sides = (
            ("target", target, TARGET_SECONDS, settings.target_pitch),
            ("source", source, SOURCE_SECONDS, settings.source_pitch),
        )
        them, us = (
            Speaker.hear(
                sounds, role, most_seconds=most, pitch_range=limits, silence_db=settings.silence_db
            )
            for role, sounds, most, limits in progress(sides, "analysing", len(sides))
        )
        x, y = us.frames, them.frames  # the paper's names for the source and the target
        warp = 1.0 if settings.paper else best_warp(x, y)
        alignment = align(x, y, warp, settings, progress)
        mapping = converter_mapping(x, y, warp, alignment, settings)
        context, mixtures = settings.sizes(min(us.seconds, them.seconds))
        fit = float(np.median(mapping.mixture.log_densities(x.values).max(axis=1)))
        facts = Facts(us.seconds, them.seconds, warp, context, mixtures, settings.paper, fit)
        shift = _mean_shift(x.values, y.values, warp_matrix(warp))
        model = Model(mapping, shift, us.pitch, them.pitch, facts, alignment.costs)
        return model if settings.paper else calibrated(model, again, them, settings.silence_db)


def best_warp(source: Frames, target: Frames) -> float:
    """Return the factor on the source's formants that brings its frames nearest the target's."""
    x, y = (frames.values[:: len(frames.values) // _WARP_FRAMES + 1] for frames in (source, target))

    def standardised(values: Array) -> Frames:
        values = values[:, 1 : COEFFICIENTS + 1]
        scale = np.sqrt(y.std(axis=0)[1 : COEFFICIENTS + 1]) / (values.std(axis=0) + 1e-6)
        return Frames((values - values.mean(axis=0)) * scale, np.zeros(len(values)))

    theirs = standardised(y)

    def distance(factor: float) -> float:
        sides = standardised(x @ warp_matrix(factor)), theirs
        return sum(
            context_cost(a.values, b.values, (a.centres(0), nearest(a, b, 0)), 0) / len(a.values)
            for a, b in (sides, sides[::-1])
        )

    return float(min(_WARPS, key=distance))


def align(
    source: Frames,
    target: Frames,
    warp: float,
    settings: Settings,
    progress: Progress = silent,
) -> Alignment:
    """Run TC-INCA on two speakers' mel-cepstra."""
    context, mixtures = settings.sizes(min(len(source.values), len(target.values)) * HOP_SECONDS)
    if not (len(source.centres(context)) and len(target.centres(context))):
        raise UniselError(f"no stretch of speech is as long as the context of {context} frames")
    # The matrix that picks the coefficients to be matched, and weights them.
    matched = np.eye(ORDER + 1, COEFFICIENTS + 1, dtype=np.float32)
    matched[0, 0] = _C0_WEIGHT
    if settings.paper:  # it leaves c0 out
        matched = matched[:, 1:]
    x, y = source.values @ warp_matrix(warp) @ matched, target.values @ matched

    def start(own: Array, other: Array) -> Regression:
        identity = Regression.linear(Mixture.fit(own, mixtures), np.eye(own.shape[1]))
        return (
            identity if settings.paper else identity.with_moments(own, other.mean(0), other.std(0))
        )

    return tc_inca(
        source._replace(values=x),
        target._replace(values=y),
        start(x, y),
        start(y, x),
        context=context,
        ridge=None if settings.paper else _MATCHING_RIDGE,
        iterations=progress(range(MOST_ITERATIONS), "matching", MOST_ITERATIONS),
    )


def converter_mapping(
    source: Frames, target: Frames, warp: float, alignment: Alignment, settings: Settings
) -> Regression:
    """Fit the mapping of all the mel-cepstra to TC-INCA's matches."""
    x, y = source.values, target.values
    mixture = Mixture.fit(x[:, : COEFFICIENTS + 1], len(alignment.forward.mixture.constants))
    matrix = warp_matrix(warp)
    start = Regression.linear(mixture, matrix, _mean_shift(x, y, matrix))
    pairs = (alignment.sources, y[alignment.targets], alignment.weights)
    if settings.paper:
        return start.fit(x, *pairs)
    mapping = start.fit(x, *pairs, _FINAL_RIDGE / max(settings.likeness, _LEAST_LIKENESS) ** 2)
    mapping.corrections[:, :_BROAD_COEFFICIENTS] *= settings.likeness
    deviation = y.std(axis=0) * _SHARPENING
    deviation[0] = mapping(x)[:, 0].std()  # a wider range of loudness only sounds rougher
    return mapping.with_moments(x, y.mean(axis=0), deviation)


def _mean_shift(x: Array, y: Array, warp: Array) -> Array:
    return y.mean(axis=0) - x.mean(axis=0) @ warp
