"""Where a yes/no question rises."""

import numpy as np

from costs.common.arrays import Array
from costs.phones import PAUSE_ID
from voices.language.context import COLUMN, MAIN_STRESS, VOWEL
from voices.language.inventory import CONTENT_WORD
from voices.language.utterance import PUNCTUATION

_MOST_SYLLABLES_AFTER = 3  # the vowel on which the rise starts


def rising_phones(contexts: Array) -> range | None:
    """Return the phones from a yes/no question's last accented vowel to its end, if it is one."""
    phones = contexts[:-1]  # without the closing pause
    if phones[-1, COLUMN["phrase_end"]] != PUNCTUATION.index("?"):
        return None
    last_pause = np.flatnonzero(phones[:, COLUMN["phone"]] == PAUSE_ID)[-1]
    vowels = phones[:, COLUMN["place_in_syllable"]] == VOWEL
    vowels &= phones[:, COLUMN["syllables_after_in_phrase"]] <= _MOST_SYLLABLES_AFTER
    vowels[: last_pause + 1] = False
    accented = vowels & (phones[:, COLUMN["stress"]] == MAIN_STRESS)
    accented &= phones[:, COLUMN["word_class"]] == CONTENT_WORD
    choices = np.flatnonzero(accented if accented.any() else vowels)
    return range(int(choices[-1]), len(phones)) if len(choices) else None
