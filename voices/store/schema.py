"""What gives a voice's derived arrays their meaning.

The arrays hold bare numbers: phone 17, column 8, word class 2. So each voice stores the tables that
it was built with. When they differ from these, its arrays are derived again from its recordings.
"""

import json
from collections.abc import Mapping
from typing import Any

from costs.phones import PHONES
from voices.cache import digest
from voices.language.context import FEATURES, QUESTION_WORDS, WORD_CLASSES
from voices.language.utterance import PUNCTUATION
from voices.store.units import MEASURES

#: Raise this for a change that the tables below do not show: to how units are cut or measured,
#: how contexts are counted, or how the target model is trained.
#: Then run `python -m recipes.built_in_voice --model-only`.
ANALYSIS_REVISION = 1

#: Only what JSON gives back unchanged, with lists wherever the order matters.
SCHEMA: dict[str, Any] = {
    "language": "en",
    "analysis_revision": ANALYSIS_REVISION,
    "phones": [phone._asdict() for phone in PHONES],
    "features": [{"name": name, "values": count} for name, count in FEATURES.items()],
    "word_classes": WORD_CLASSES,
    "question_words": sorted(QUESTION_WORDS),
    "punctuation": list(PUNCTUATION),
    "measures": list(MEASURES),
}
#: For the cache, whose entries go stale with the schema.
SCHEMA_KEY = digest(json.dumps(SCHEMA))


def is_current(stored: Mapping[str, Any]) -> bool:
    """Were these stored fields written under today's schema? Format 1 had none, so it never is."""
    return all(stored.get(name) == value for name, value in SCHEMA.items())
