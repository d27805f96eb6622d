"""The sound of a voice's room. It fills pauses, in which true silence would sound like a fault."""

import numpy as np

from costs.audio.samples import to_float
from costs.common.arrays import Array
from costs.kernel import bare_kernel
from costs.phones import PAUSE_ID
from voices.store.voice import Voice

_LOOP_SECONDS = 2
_PIECE_SECONDS = 0.05
CLEARANCE_SECONDS = 0.02  # at the edge of a pause, which may hold some of the word beside it
_MOST_PAUSES = 2000  # that are looked at
# The pieces between these quantiles of loudness are used. Louder ones hold breaths and lip noise.
_QUIET_SHARE = (0.1, 0.4)
# A piece with any part quieter than this holds silence that an editor put in, as a coder left it.
_DEAD, _PARTS = 10 ** (-87 / 20), 5
_FEWEST_LIVE = 0.1  # of the pieces; if fewer have any sound, those are breaths and not a room
_NO_ROOM = 10 ** (-35 / 20)  # RMS; a pause this loud holds something other than a room
# A noisier room is turned down to this, 45 dB below the speech. That does not tire a listener, and
# stays below ACX's -60 dB when a book is made louder.
_LOUDEST = 10 ** (-65 / 20)
_RUMBLE_HERTZ = 50  # what lies below is not heard, and must not count as loudness
_SEAM_SECONDS = 0.001


def room_tone(voice: Voice) -> Array:
    """Return float32 samples that loop without a seam; zeros, if the voice's pauses are silent.

    The loop starts and ends near zero, so speech that opens and closes with it does not click.
    """
    return voice.derived("room tone", lambda: {"loop": _loop(voice)}, code=[__file__])["loop"]


def add_room(audio: Array, loop: Array, fades: Array, gain: float) -> None:
    """Add the room around a sentence's phrases, in place. `fades` is as `waveform.render` gives it.

    A sentence opens with the loop's start and closes with its end. So any two meet with no seam,
    though neither knows of the other.
    """
    edges = [0, 0, *fades.ravel().tolist(), len(audio), len(audio)]
    for i in range(0, len(edges), 4):
        start, risen, falling, end = edges[i : i + 4]
        place = start - end if i + 4 == len(edges) else start
        _add(audio[start:end], loop, place % len(loop), risen - start, end - falling, gain)


@bare_kernel
def _add(pause: Array, loop: Array, place: int, rise: int, fall: int, gain: float) -> None:
    """Add the loop from `place` on. At each end, it makes up the power that the speech loses."""
    for k in range(len(pause)):
        speech = 0.0
        if k < rise:
            speech = 1 - k / rise
        elif len(pause) - k <= fall:
            speech = 1 - (len(pause) - 1 - k) / fall
        pause[k] += loop[place] * (gain * np.sqrt(1 - speech**2) if speech else gain)
        place = place + 1 if place + 1 < len(loop) else 0


def _loop(voice: Voice) -> Array:
    """Make noise of the room's mean spectrum. Pasted pieces would flutter, and repeat each tick."""
    rate, length = voice.sample_rate, _LOOP_SECONDS * voice.sample_rate
    pieces = _quiet_pieces(voice, round(_PIECE_SECONDS * rate))
    if not len(pieces):
        return np.zeros(length, np.float32)
    window = np.hanning(pieces.shape[1])
    powers = (np.abs(np.fft.rfft(pieces * window)) ** 2).mean(axis=0) / (window**2).sum()
    hertz = np.fft.rfftfreq(length, 1 / rate)
    powers = np.interp(hertz, np.fft.rfftfreq(len(window), 1 / rate), powers)
    powers[hertz < _RUMBLE_HERTZ] = 0
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz)))
    loop = np.fft.irfft(np.sqrt(length * powers) * phases, length)
    loop *= _LOUDEST / max(loop.std(), _LOUDEST)
    return np.roll(loop, -_stillest(loop, voice.sample_rate)).astype(np.float32)


def _stillest(loop: Array, sample_rate: int) -> int:
    """Return a place where the sound crosses zero, and is as small as can be on both sides."""
    reach = round(_SEAM_SECONDS * sample_rate)
    weights = 1 / (1 + np.abs(np.arange(-reach, reach) + 0.5)) ** 2
    return reach + int(np.convolve(loop**2, weights, "valid").argmin())


def _quiet_pieces(voice: Voice, length: int) -> Array:
    clearance = round(CLEARANCE_SECONDS * voice.sample_rate)
    pauses = np.flatnonzero(voice.phone_ids == PAUSE_ID)
    starts = [
        start
        for pause in pauses[:: len(pauses) // _MOST_PAUSES + 1]
        for start in range(
            voice.phone_starts[pause] + clearance,
            voice.phone_starts[pause + 1] - clearance - length,
            length,
        )[:10]  # so that one long pause does not speak for all
    ]
    pieces = to_float(voice.audio[np.array(starts, int)[:, None] + np.arange(length)])
    parts = np.array_split(pieces, _PARTS, axis=1)
    live = np.all([part.std(axis=1) > _DEAD for part in parts], axis=0)
    if live.sum() < _FEWEST_LIVE * len(live):
        return pieces[:0]
    pieces = pieces[live]
    pieces -= pieces.mean(axis=1, keepdims=True)  # each recording has an offset of its own
    levels = pieces.std(axis=1)
    first, last = (int(share * len(pieces)) for share in _QUIET_SHARE)
    quiet = np.argsort(levels, kind="stable")[first : last + 1]
    return pieces[quiet[levels[quiet] < _NO_ROOM]]
