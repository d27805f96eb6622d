"""Bringing a voice that was built under another schema up to date, without writing to it."""

from functools import partial

from costs.common.arrays import Array
from costs.common.files import digest
from costs.common.progress import Progress
from costs.common.threads import in_threads
from voices.store.cache.lookup import cached_arrays
from voices.store.derive import analyse, derive_arrays
from voices.store.reader import StoredVoice


def derive_again(stored: StoredVoice, progress: Progress) -> dict[str, Array]:
    """Return the arrays that a new build of the same recordings and alignments would store."""
    sample_rate = stored.summary.sample_rate

    def make() -> dict[str, Array]:
        task = partial(analyse, sample_rate=sample_rate, inventory=stored.inventory)
        analyses = in_threads(task, stored.recordings(), progress, "updating the voice")
        return derive_arrays(analyses, sample_rate, stored.inventory, progress=progress)

    return cached_arrays(stored.folder, "updated voice", digest(stored.fingerprint), make)
