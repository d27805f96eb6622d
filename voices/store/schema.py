"""What gives a voice's derived arrays their meaning.

The arrays hold bare numbers: phone 17, column 8, word class 2. So each voice stores the tables that
it was built with. When they differ from these, its arrays are derived again from its recordings.
"""

import json
from collections.abc import Mapping
from typing import Any

from costs.common.errors import UniselError
from costs.common.files import digest
from costs.common.formats import Damage, field
from costs.phones import PAUSE
from voices.language.context import FEATURES, feature_sizes
from voices.language.inventory import MOST_PHONES, Inventory
from voices.language.languages import ENGLISH, find_language
from voices.language.utterance import PUNCTUATION
from voices.store.units import MEASURES

#: Raise this for a change that the tables below do not show: to how units are cut or measured,
#: how contexts are counted, or how the target model is trained.
#: Then run `python -m recipes.built_in_voice NAME --model-only`, for lj and then for heart.
ANALYSIS_REVISION = 2

_MOST_WORD_CLASSES = 255


def schema_of(inventory: Inventory) -> dict[str, Any]:
    """Return the tables. They are compared with stored JSON, so they use lists and no tuples."""
    sizes = zip(FEATURES, feature_sizes(inventory), strict=True)
    traits = ("name", "manner", "place", "voiced")
    return {
        "language": inventory.language.request,
        "analysis_revision": ANALYSIS_REVISION,
        "phones": [{key: getattr(phone, key) for key in traits} for phone in inventory.phones],
        "features": [{"name": name, "values": count} for name, count in sizes],
        "word_classes": dict(inventory.word_classes),
        "punctuation": list(PUNCTUATION),
        "measures": list(MEASURES),
    }


def schema_key(inventory: Inventory) -> str:
    """Return a key that makes cache entries stale when the schema changes."""
    return digest(json.dumps(schema_of(inventory)))


def stored_inventory(stored: Mapping[str, Any], name: object) -> Inventory:
    """Return the inventory that stored fields name. It may raise `Damage`."""
    request = stored.get("language", ENGLISH)  # format 1 had only English
    try:
        language = find_language(request)
    except UniselError as error:
        raise UniselError(f"the voice {name} speaks {request!r}, but {error}") from None
    if language.phone_set and language.word_classes is not None:
        return Inventory.learn(language)
    names = [field(phone, "name", str) for phone in field(stored, "phones", list)]
    names = [name for name in names if name != PAUSE]
    classes = field(stored, "word_classes", dict[str, int])
    if not 0 < len(set(names)) == len(names) < MOST_PHONES:
        raise Damage("its phones are repeated, or too many")
    if not all(0 < c < _MOST_WORD_CLASSES for c in classes.values()):
        raise Damage("a word's class is out of range")
    try:
        phones = [language.phone(name) for name in names]
    except ValueError as unknown_phone:
        raise Damage(unknown_phone) from None
    return Inventory.of(language, phones, classes)


def is_current(stored: Mapping[str, Any], inventory: Inventory) -> bool:
    """Were these stored fields written under today's schema? Format 1 had none, so it never is."""
    return all(stored.get(name) == value for name, value in schema_of(inventory).items())
