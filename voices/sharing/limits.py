"""How much a shared voice may hold. A small file could otherwise unpack into a full disk."""

import re
from collections.abc import Iterable

from costs.common.errors import UniselError
from voices.store.recording import Recording

MOST_RECORDINGS = 50_000
MOST_AUDIO_BYTES = 2 * 10**9  # unpacked: 11 hours at 24 kHz
MOST_PHONES = 1_000_000
MOST_CHARACTERS = 20_000_000  # of names, transcripts and words
LONGEST_RECORDING = 150  # seconds
#: A terminal that printed these could take them as commands.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def within_limits(recordings: Iterable[Recording], sample_rate: int) -> list[Recording]:
    """Return the recordings as a list, or refuse as soon as they pass a limit."""
    gathered = []
    audio_bytes = phones = characters = 0
    for recording in recordings:
        if CONTROL_CHARACTERS.search(name := recording.name):
            raise UniselError(
                f"the voice cannot be shared: {name[:80]!r} is no name for a recording"
            )
        gathered.append(recording)
        audio_bytes += recording.audio.nbytes
        words = recording.words
        phones += max(len(recording.ends), sum(len(word.phones) or 1 for word in words))
        characters += len(recording.name) + len(recording.text)
        characters += sum(len(word.text) for word in words)
        require_at_most(len(gathered), MOST_RECORDINGS, "recordings")
        require_at_most(len(recording.audio) / sample_rate, LONGEST_RECORDING, "s in a recording")
        require_at_most(audio_bytes, MOST_AUDIO_BYTES, "bytes of unpacked audio")
        require_at_most(phones, MOST_PHONES, "phones")
        require_at_most(characters, MOST_CHARACTERS, "characters of text")
    return gathered


def require_at_most(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise too_large(limit, what)


def too_large(limit: int, what: str) -> UniselError:
    return UniselError(f"the voice is too large to share: the limit is {limit:,} {what}")
