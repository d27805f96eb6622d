"""Forced alignment of a transcript with pocketsphinx, for recordings without labels."""

from functools import cache
from typing import Any

import numpy as np

from costs.audio import resample, to_pcm
from costs.errors import UniselError
from costs.kernel import Array
from costs.phones import PAUSE, without_stress
from costs.spectra import centred_frames, decibels
from voices.language import lexicon
from voices.language.utterance import Word
from voices.store.recording import Segment

_RATE = 16_000
_FRAME_SECONDS = 0.01
_BOUNDARY_DELAY = 0.008  # frames are named by their start, but are 26 ms long
_PADDING = 0.1  # seconds; the model expects silence at both ends
_DITHER = 2e-4  # and has never met digital silence
_LOUD_RANGE = 30  # dB below the loudest frame
_MARGIN = 0.5  # seconds kept beyond the loud part, for a weak first or last sound
# How far the aligned states score below the best ones, per frame, in pocketsphinx's units. In
# ARCTIC, right transcripts give about 10, and another sentence's give 35 or more.
_MOST_MISFIT = 24
_MISMATCH = "its transcript does not match its audio"


def require_aligner() -> None:
    try:
        import pocketsphinx  # noqa: F401
    except ImportError:
        raise UniselError(
            "aligning recordings needs pocketsphinx: pip install pocketsphinx, or use"
            " Python 3.11 to 3.13, for which it has wheels"
        ) from None


def align(audio: Array, sample_rate: int, words: list[Word]) -> list[Segment]:
    """Find the phones and pauses in `audio`, choosing among each word's pronunciations."""
    require_aligner()
    decoder = _decoder()
    entries = [_add_word(decoder, word) for word in words]
    audio = resample(audio, sample_rate, _RATE)
    first, last = _sounding(audio)
    padded = np.pad(audio[first:last], round(_PADDING * _RATE))
    offset = first / _RATE - _PADDING + _BOUNDARY_DELAY
    samples = to_pcm(padded + np.random.default_rng(0).normal(0, _DITHER, len(padded))).tobytes()
    try:
        decoder.set_align_text(" ".join(next(iter(entry)) for entry in entries))
        _decode(decoder, samples)  # finds the words
        decoder.set_alignment()
        _decode(decoder, samples)  # finds their phones
    except RuntimeError:
        raise UniselError(_MISMATCH) from None

    segments = []
    word = misfit = 0
    for found in decoder.get_alignment():
        ends = [(p.start + p.duration) * _FRAME_SECONDS + offset for p in found]
        misfit -= found.score
        if word < len(words) and found.name in entries[word]:
            phones = entries[word][found.name]
            segments += [Segment(p, max(end, 0), word) for p, end in zip(phones, ends, strict=True)]
            word += 1
        else:
            segments.append(Segment(PAUSE, max(ends[-1], 0)))
    if word < len(words) or misfit > _MOST_MISFIT * decoder.n_frames():
        raise UniselError(_MISMATCH)
    return segments


def _sounding(audio: Array) -> tuple[int, int]:
    """Return the samples between long silences at the ends, which would skew the model's input."""
    hop = round(_FRAME_SECONDS * _RATE)
    levels = decibels(centred_frames(audio, 2 * hop, hop))
    loud, margin = hop * np.flatnonzero(levels > levels.max() - _LOUD_RANGE), round(_MARGIN * _RATE)
    return max(int(loud[0]) - margin, 0), int(loud[-1]) + margin


def _add_word(decoder: Any, word: Word) -> dict[str, lexicon.Pronunciation]:
    """Teach the decoder a word; return its pronunciations by the decoder's names for them."""
    others = () if word.fixed else lexicon.pronunciations(word.text)
    variants: dict[str, lexicon.Pronunciation] = {}
    for phones in (word.phones, *others):
        variants.setdefault(" ".join(map(without_stress, phones)), phones)
    base = "/".join(variants).replace(" ", "_")
    entry = {}
    for number, (bare, phones) in enumerate(variants.items(), start=1):
        name = f"{base}({number})" if number > 1 else base
        if decoder.lookup_word(name) is None:
            decoder.add_word(name, bare, update=False)
        entry[name] = phones
    return entry


def _decode(decoder: Any, samples: bytes) -> None:
    decoder.reinit_feat()  # or its noise estimate would depend on the recordings before
    decoder.start_utt()
    decoder.process_raw(samples, full_utt=True)
    decoder.end_utt()


@cache
def _decoder() -> Any:
    from pocketsphinx import Decoder

    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL")
