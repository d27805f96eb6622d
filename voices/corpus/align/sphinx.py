"""Forced alignment of US English with pocketsphinx, which has heard many speakers."""

from functools import cache
from typing import Any

import numpy as np

from costs.audio.samples import resample, to_pcm
from costs.common.arrays import Array
from costs.phones import PAUSE
from costs.spectra import centred_frames, decibels
from voices.corpus.read.reasons import MISMATCH, TranscriptError
from voices.language.languages import ENGLISH, find_language
from voices.language.utterance import Pronunciation, Word, without_stress
from voices.store.recording import Segment

RATE = 16_000
FRAME_SECONDS = 0.01
_BOUNDARY_DELAY = 0.008  # frames are named by their start, but are 26 ms long
_PADDING = 0.1  # seconds; the model expects silence at both ends
_DITHER = 2e-4  # faint noise is added, since the model has never met digital silence
_LOUD_RANGE = 30  # dB below the loudest frame
_MARGIN = 0.5  # seconds kept beyond the loud part, for a weak first or last sound
# How far the aligned phones score below the best of all sounds, per frame, in pocketsphinx's units.
# Right transcripts give 20 to 40, and another sentence's give 75 or more.
_MOST_MISFIT = 62


def is_available() -> bool:
    """Import pocketsphinx, since it may be installed and yet fail to load."""
    try:
        import pocketsphinx  # noqa: F401
    except ImportError:
        return False
    return True


def align(audio: Array, sample_rate: int, words: list[Word]) -> list[Segment]:
    """Find the phones and pauses in `audio`, choosing among each word's pronunciations."""
    decoder, scorer = _decoder(scores_all=False), _decoder(scores_all=True)
    entries = [_add_word(decoder, word) for word in words]
    audio = resample(audio, sample_rate, RATE)
    first, last = _sounding(audio)
    padded = np.pad(audio[first:last], round(_PADDING * RATE))
    offset = first / RATE - _PADDING + _BOUNDARY_DELAY
    try:
        decoder.set_align_text(" ".join(next(iter(entry)) for entry in entries))
        decode(decoder, padded)  # finds the words
        decoder.set_alignment()
        scorer.set_alignment(decoder.get_alignment())
        decode(scorer, padded)  # finds their phones, and how well they fit
    except RuntimeError:
        raise TranscriptError(MISMATCH) from None

    segments = []
    word = misfit = frames = 0
    for found in scorer.get_alignment():
        fits = [
            (max((p.start + p.duration) * FRAME_SECONDS + offset, 0), -p.score / p.duration)
            for p in found
        ]
        if word < len(words) and found.name in entries[word]:
            pairs = zip(entries[word][found.name], fits, strict=True)
            segments += [Segment(phone, end, word, fit) for phone, (end, fit) in pairs]
            word, misfit, frames = word + 1, misfit - found.score, frames + found.duration
        else:
            segments += [Segment(PAUSE, end, misfit=fit) for end, fit in fits]
    if word < len(words) or misfit > _MOST_MISFIT * frames:
        raise TranscriptError(MISMATCH)
    return segments


def _sounding(audio: Array) -> tuple[int, int]:
    """Return where the sound starts and ends. Long silences would skew the model's input."""
    hop = round(FRAME_SECONDS * RATE)
    levels = decibels(centred_frames(audio, 2 * hop, hop))
    loud, margin = hop * np.flatnonzero(levels > levels.max() - _LOUD_RANGE), round(_MARGIN * RATE)
    return max(int(loud[0]) - margin, 0), int(loud[-1]) + margin


def variants_of(word: Word) -> dict[str, Pronunciation]:
    """Return a word's pronunciations, by the way that pocketsphinx writes them."""
    variants: dict[str, Pronunciation] = {}
    for phones in find_language(ENGLISH).pronunciations(word):
        variants.setdefault(" ".join(map(without_stress, phones)), phones)
    return variants


def _add_word(decoder: Any, word: Word) -> dict[str, Pronunciation]:
    """Teach the decoder a word; return its pronunciations by the decoder's names for them."""
    variants = variants_of(word)
    base = "/".join(variants).replace(" ", "_")
    entry = {}
    for number, (bare, phones) in enumerate(variants.items(), start=1):
        name = f"{base}({number})" if number > 1 else base
        if decoder.lookup_word(name) is None:
            decoder.add_word(name, bare, update=False)
        entry[name] = phones
    return entry


def decode(decoder: Any, audio: Array) -> None:
    """Run a pocketsphinx decoder over audio at `RATE`."""
    samples = to_pcm(audio + np.random.default_rng(0).normal(0, _DITHER, len(audio))).tobytes()
    decoder.reinit_feat()  # or its noise estimate would depend on the recordings before
    decoder.start_utt()
    decoder.process_raw(samples, full_utt=True)
    decoder.end_utt()


@cache
def _decoder(*, scores_all: bool) -> Any:
    """Return a decoder. With `scores_all`, it scores every sound in every frame, which is slow.

    Only then is a phone measured against the best of all sounds, so that its score means the same
    whatever the transcript is.
    """
    from pocketsphinx import Decoder

    return Decoder(lm=None, dict=None, bestpath=False, compallsen=scores_all, loglevel="FATAL")
