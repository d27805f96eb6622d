"""The sound of a voice's room. It fills pauses, in which true silence would sound like a fault."""

import numpy as np

from costs.audio.samples import to_float
from costs.common.arrays import Array
from costs.phones import PAUSE_ID
from voices.store.voice import Voice

_LOOP_SECONDS = 2
_PIECE_SECONDS = 0.05
_CLEARANCE_SECONDS = 0.02  # between a piece and any speech
_MOST_PAUSES = 2000  # that are looked at
# The pieces between these quantiles of loudness are used. Louder ones hold breaths and lip noise.
_QUIET_SHARE = (0.1, 0.4)
_LOUDEST = 10 ** (-45 / 20)  # RMS; a pause this loud holds something other than a room
_SILENCE = np.zeros(1024, np.float32)
_SILENCE.flags.writeable = False  # as the room tone is, so that one compiled kernel serves both


def pause_filling(unit: int, unit_count: int, room_tone: Array) -> Array:
    """Return the loop that fills a half-pause, which is this `unit` of a sentence.

    A sentence's two ends are silent, since a hiss with no speech after it is just noise.
    """
    return _SILENCE if unit in (0, unit_count - 1) else room_tone


def room_tone(voice: Voice) -> Array:
    """Return float32 samples that loop without a seam; zeros, if the voice's pauses are silent."""
    return voice.derived("room tone", lambda: {"loop": _loop(voice)}, code=[__file__])["loop"]


def _loop(voice: Voice) -> Array:
    hop = round(_PIECE_SECONDS * voice.sample_rate / 2)
    count = round(_LOOP_SECONDS * voice.sample_rate / hop)
    pieces = _quiet_pieces(voice, 2 * hop)
    if not len(pieces):
        return np.zeros(count * hop, np.float32)
    random = np.random.default_rng(0)
    # Random signs keep even a few pieces from repeating as a buzz.
    drawn = random.choice(pieces, count) * random.choice([-1, 1], (count, 1))
    drawn *= np.sin(np.pi * (np.arange(2 * hop) + 0.5) / (2 * hop))  # overlaps keep their power
    return (drawn[:, :hop] + np.roll(drawn[:, hop:], 1, axis=0)).ravel().astype(np.float32)


def _quiet_pieces(voice: Voice, length: int) -> Array:
    clearance = round(_CLEARANCE_SECONDS * voice.sample_rate)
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
    pieces = pieces[(pieces == 0).mean(axis=1) < 0.5]  # not the silence that an editor put in
    levels = pieces.std(axis=1)
    first, last = (int(share * len(pieces)) for share in _QUIET_SHARE)
    quiet = np.argsort(levels, kind="stable")[first : last + 1]
    return pieces[quiet[levels[quiet] < _LOUDEST]]
