"""Whether a build would remake the voice that it replaces, or would destroy another.

Names and transcripts cannot tell, since two people may read one script into files of the same
names. So some of the voice's own audio is compared with the recordings that it is named after.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.signal import correlate

from costs.audio.reading import sample_rate_of, stream_audio
from costs.audio.samples import resample, to_float
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import map_array
from voices.corpus.read.layouts import read_corpus
from voices.corpus.read.level import levelled
from voices.corpus.read.windows import LONGEST_TAKE, Span, excerpts, parse_timed_name
from voices.store.manifest import read_manifest

_MOST_COMPARED = 12  # recordings, spread over the voice
_LEAST_CORRELATION = 0.8


def is_built_from(voice: Path, corpus: Path, encoding: str | None = None) -> bool:
    """Does the corpus still have at least half of a sample of the voice's recordings?"""
    try:
        sample, sample_rate = _sample_of(voice)
    except UniselError, OSError, ValueError, LookupError:  # too damaged to tell
        return False
    found = read_corpus(corpus, encoding=encoding)
    files = found.untranscribed | {entry.name: entry.audio for entry in found.entries}

    # A long recording is read once, for all the pieces that were cut from it.
    pieces: dict[Path, dict[Span, Array]] = defaultdict(dict)
    for recording, audio in sample.items():
        piece = None if recording in files else parse_timed_name(recording)
        name, span = piece or (recording, (0, LONGEST_TAKE))
        if name in files and len(audio):
            pieces[files[name]][span] = audio
    matches = 0
    for path, own in pieces.items():
        with suppress(UniselError):  # an unreadable or silent file matches nothing
            for is_same in _compare(path, own, sample_rate):
                matches += is_same
    return 2 * matches >= len(sample)


def _sample_of(voice: Path) -> tuple[dict[str, Array], int]:
    """Return some recordings and their rate. Read no more, as the voice may be damaged."""
    manifest = read_manifest(voice)
    names = manifest["recordings"]
    audio, starts = map_array(voice / "audio.npy"), map_array(voice / "recording_starts.npy")
    numbers = np.linspace(0, len(names) - 1, _MOST_COMPARED).round().astype(int)
    sample = {names[n]: to_float(audio[starts[n] : starts[n + 1]]) for n in numbers}
    return sample, manifest["summary"]["sample_rate"]


def _compare(path: Path, pieces: dict[Span, Array], sample_rate: int) -> Iterator[bool]:
    """Say whether each piece is that span of the file, at any level and with any silence added."""
    spans, own_rate = sorted(pieces), sample_rate_of(path)
    for span, excerpt in zip(spans, excerpts(stream_audio(path), own_rate, spans), strict=True):
        ours, theirs = pieces[span], levelled(resample(excerpt, own_rate, sample_rate), sample_rate)
        best = correlate(ours, theirs, method="fft").max()
        yield bool(best > _LEAST_CORRELATION * np.linalg.norm(ours) * np.linalg.norm(theirs))
