"""Damage always gets a message, and nothing else is ever called damage."""

import io
import json
import lzma
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from costs.common.errors import UniselError
from costs.common.files import checksum
from synth import Synthesizer
from synth.conversions import open_model
from vc import Model
from voices.builder import build_voice
from voices.sharing import export_voice, install_voice
from voices.store.reader import read_voice

ODD_VALUES = (None, -1, 10**400, 0.5, "x", [], [[]], {"x": {}})
ODD_ARRAYS = (np.float32(1), np.zeros((0, 0), np.float16), np.zeros((2, 2, 2)), np.array(["x"]))


def changed_json(value):
    """Yield copies with one item removed or replaced. Of a list, only the first is changed."""
    yield from ODD_VALUES
    if isinstance(value, list) and value:
        yield value[1:]
        yield from ([other, *value[1:]] for other in changed_json(value[0]))
    elif isinstance(value, dict):
        for key in value if len(value) < 20 else list(value)[:1]:
            yield {other: item for other, item in value.items() if other != key}
            yield from (value | {key: other} for other in changed_json(value[key]))


def changed_file(name, data):
    if name.endswith(".json"):
        return [json.dumps(each).encode() for each in changed_json(json.loads(data))]
    if name.endswith(".xz"):
        compress = partial(lzma.compress, preset=0)
        return map(compress, changed_file(name.removesuffix(".xz"), lzma.decompress(data)))
    if name.endswith(".jsonl"):
        first, _, rest = data.partition(b"\n")
        return [line + b"\n" + rest for line in changed_file(".json", first)]
    files = [io.BytesIO() for _ in ODD_ARRAYS]
    for file, array in zip(files, ODD_ARRAYS, strict=True):
        np.save(file, array)
    return [file.getvalue() for file in files]


def changed_zips(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for changed, content in members.items():
        for other in (None, *changed_file(changed, content)):
            with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
                for name, each in (members | {changed: other}).items():
                    if each is not None:
                        archive.writestr(name, each)
            yield file.getvalue()


class Accepted(Exception):
    pass


def refusals(attempts):
    """Count the messages. Any other exception fails the test."""
    count = 0
    for attempt in attempts:
        try:
            with suppress(Accepted):
                attempt()
        except UniselError:
            count += 1
    return count


@pytest.fixture(scope="module")
def small(tmp_path_factory, recordings, write_corpus):
    folder = tmp_path_factory.mktemp("small")
    build_voice(write_corpus(folder / "corpus", recordings[:1]), folder / "small", jobs=1)
    export_voice(folder / "small", folder / "small.voice")
    return folder / "small"


def test_any_odd_field_or_array_of_a_voice_gets_a_message(small):
    def attempts():
        manifest = json.loads((small / "voice.json").read_text())
        for path in sorted(small.iterdir()):
            whole = path.read_bytes()
            for data in changed_file(path.name, whole):
                path.write_bytes(data)
                if path.name != "voice.json":
                    files = manifest["files"] | {path.name: checksum(path)}
                    (small / "voice.json").write_text(json.dumps(manifest | {"files": files}))
                yield lambda: str(read_voice(small).summary)
            path.write_bytes(whole)
            (small / "voice.json").write_text(json.dumps(manifest))

    assert refusals(attempts()) > 300


def test_any_odd_field_or_array_of_an_exported_voice_gets_a_message(small, new_home, monkeypatch):
    def unpack_only(folder, analyses, *others, **options):  # training would take seconds
        list(analyses)
        raise Accepted

    monkeypatch.setattr("voices.sharing.install.derive_voice", unpack_only)
    file = new_home.with_name("changed.voice")
    written = map(file.write_bytes, changed_zips(small.with_suffix(".voice").read_bytes()))
    assert refusals(partial(install_voice, file) for _ in written) > 150


def test_any_odd_field_or_array_of_a_conversion_gets_a_message():
    files = map(io.BytesIO, changed_zips(open_model("john").to_bytes()))
    assert refusals(lambda file=file: str(Model.read(file, "it")) for file in files) > 150


@pytest.mark.parametrize("fault", [TypeError, ValueError, KeyError, AttributeError, RuntimeError])
@pytest.mark.parametrize(
    ("place", "use"),
    [
        ("voices.store.opus.decode_opus", lambda _: Synthesizer()),
        ("voices.store.opus.decode_opus", lambda v: install_voice(f"{v}.voice")),
        ("voices.sharing.install.derive_voice", lambda v: install_voice(f"{v}.voice")),
        ("voices.store.checks.feature_sizes", lambda v: read_voice(Path(v))),
        ("vc.model.Regression", lambda _: open_model("john")),
    ],
)
def test_our_own_fault_is_not_called_damage(small, new_home, monkeypatch, place, use, fault):
    def fail(*arguments, **options):
        raise fault("ours")

    monkeypatch.setattr("os.cpu_count", lambda: 1)
    monkeypatch.setattr(place, fail)
    with pytest.raises(fault, match="ours"):
        use(small)
