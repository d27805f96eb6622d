import re
from pathlib import Path

import pytest

import voices.corpus

MAY_IMPORT = {
    "read": set(),
    "align": {"read"},
    "cut": {"read", "align"},
    "screen": {"read", "align", "advice"},
}


@pytest.mark.parametrize("step", MAY_IMPORT)
def test_the_steps_import_one_way(step):
    paths = Path(voices.corpus.__file__).with_name(step).rglob("*.py")
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    imported = set(re.findall(r"(?:from|import) voices\.corpus(?:\.| import )(\w+)", source))
    assert imported - {step} == MAY_IMPORT[step]
