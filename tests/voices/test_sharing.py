import io
import json
import lzma
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soxr

from synth import Synthesizer
from synth.selection.bans import banned_units
from voices.catalogue import VOICES, open_voice
from voices.sharing import archive, export_voice
from voices.store import packed
from voices.store.built_in import SEED_FOLDER, packed_model
from voices.store.derive import analyse, derive_voice
from voices.store.packed import built_in_inventory
from voices.store.voice import Voice

OLD_VOICE = Path(__file__).parent.parent / "released" / "0.1.0" / "voice"


def small_voice(folder, recordings, model, rate=24_000):
    def at_rate(recording):
        audio = soxr.resample(recording.audio, 24_000, rate)
        ends = [end * rate // 24_000 for end in recording.ends[:-1]]
        return replace(recording, audio=audio, ends=[*ends, len(audio)])

    folder.mkdir()
    english = built_in_inventory()
    derive_voice(
        folder,
        (analyse(at_rate(r), rate, english) for r in recordings[:3]),
        rate,
        english,
        model=model,
    )
    return folder


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def model():
    return packed_model(SEED_FOLDER, packed.built_in_inventory())


@pytest.fixture(scope="module")
def exported(tmp_path_factory, recordings, model):
    folder = small_voice(tmp_path_factory.mktemp("sharing") / "ann", recordings, model)
    (folder / "LICENSE").write_text("For friends.")
    export_voice(folder, folder.parent / "ann.voice")
    return folder.parent / "ann.voice"


@pytest.fixture(autouse=True)
def _in_an_empty_home(new_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(packed, "_PER_PART", 2)


@pytest.mark.parametrize("rate", [16_000, 22_050, 44_100, 96_000, "format 1"])
def test_the_installed_copy_has_the_same_units(unisel, recordings, model, tmp_path, rate):
    old = rate == "format 1"
    folder = OLD_VOICE if old else small_voice(tmp_path / "ann", recordings, model, rate)
    code, output, errors = unisel("voice", "export", folder, "-o", "shared")
    assert code == 0 and "holds the speaker's recordings" in output and "no licence" in errors
    assert unisel("voice", "install", "shared", "--name", "copy")[0] == 0

    original, copy = Voice.open(folder), open_voice("copy")
    assert (copy.identity, copy.sample_rate) == (original.identity, original.sample_rate)
    assert np.corrcoef(copy.audio, original.audio)[0, 1] > 0.9  # Opus does not keep hiss
    units = np.flatnonzero(np.diff(original.unit_starts) > 0.002 * original.sample_rate)
    numbers = original.recordings_of(units)
    times = (original.unit_starts[units] - original.recording_starts[numbers]) / copy.sample_rate
    bans = zip([original.names[number] for number in numbers], times, strict=True)
    assert banned_units(copy, bans) == units.tolist()


def test_it_installs_under_its_own_name_with_its_licence_and_speaks(unisel, exported):
    code, output, _ = unisel("voice", "install", exported)
    assert code == 0 and str(VOICES.path_of("ann") / "LICENSE") in output
    assert (VOICES.path_of("ann") / "LICENSE").read_text() == "For friends."
    assert len(Synthesizer("ann").synthesize("Hello there.").words) == 2


@pytest.mark.parametrize(("name", "terms"), [("heart", "This voice is synthetic"), ("lj", "MIT")])
def test_a_built_in_voice_has_its_own_terms_is_not_coded_twice_and_needs_another_name(
    unisel, name, terms
):
    assert unisel("voice", "export", name, "-o", "a.voice")[0] == 0
    members, folder = members_of("a.voice"), VOICES.path_of(name)
    assert members["00.opus"] == (folder / "00.opus").read_bytes()
    assert terms in members["LICENSE"].decode()
    assert json.loads(members[archive.HEADER])["description"] == packed.summary(folder).description
    assert "--name" in unisel("voice", "install", "a.voice")[2]


def test_nothing_private_is_exported(unisel, recordings, model, tmp_path):
    folder = small_voice(tmp_path / "ann", recordings, model)
    for name in ("notes.txt", "licence ideas.txt", "mine.npy", "00.opus"):
        (folder / name).write_text("SECRET")
    (folder / "COPYING").symlink_to(folder / "notes.txt")
    manifest = json.loads((folder / "voice.json").read_text())
    manifest["summary"]["left_out"] = {"SECRET": "it is silent"}
    manifest["licences"] = {"notes.txt": ""}
    (folder / "voice.json").write_text(json.dumps(manifest))
    Path("terms.txt").write_text("CC0")
    assert unisel("voice", "export", folder, "-o", "out", "--licence", "terms.txt")[0] == 0
    members = members_of("out")
    assert members["LICENSE"] == b"CC0"
    assert not any(b"SECRET" in data or bytes(tmp_path) in data for data in members.values())


def test_licences_whose_names_differ_only_in_case_are_all_exported(recordings, model, tmp_path):
    folder = small_voice(tmp_path / "ann", recordings, model)
    for name in ("LICENSE", "license"):
        (folder / name).write_text(name)
    Path("terms.txt").write_text("CC0")
    texts = {b"CC0", *(path.read_bytes() for path in folder.glob("[Ll]*"))}
    names = export_voice(folder, "out", licence="terms.txt")
    assert {members_of("out")[name] for name in names} == texts


def test_nothing_is_replaced_unasked(unisel, exported):
    unisel("voice", "install", exported)
    (notes := VOICES.path_of("ann") / "notes.txt").write_text("mine")
    assert "--force" in unisel("voice", "install", exported)[2]
    assert "replaced" in unisel("voice", "install", exported, "--force")[2]
    assert notes.read_text() == "mine"
    (licence := notes.with_name("LICENSE")).write_text("edited")
    assert "would be lost" in unisel("voice", "install", exported, "--force")[2]
    assert licence.read_text() == "edited"

    Path("thesis").write_text("mine")
    assert unisel("voice", "export", "ann", "-o", "thesis")[0] == 1
    assert Path("thesis").read_text() == "mine"
    assert "replaced" in unisel("voice", "export", "ann", "-o", shutil.copy(exported, "old"))[2]


def header_with(**fields):
    return lambda m: {"export.json": json.dumps(json.loads(m["export.json"]) | fields)}


def first_recording_with(field, change):
    def changed(members):
        alignments = json.loads(lzma.decompress(members["00.json.xz"]))
        alignments[0][field] = change(alignments[0][field])
        return {"00.json.xz": lzma.compress(json.dumps(alignments).encode())}

    return changed


def array_with(name, change):
    def changed(members):
        np.save(file := io.BytesIO(), change(np.load(io.BytesIO(members[name]))))
        return {name: file.getvalue()}

    return changed


def write_changed(exported, change):
    members = members_of(exported)
    with zipfile.ZipFile("changed", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (members | change(members)).items():
            archive.writestr(name, data)
    return "changed"


BAD_FILES = {
    "a path upwards": (lambda m: {"../outside": "x"}, "no part of a voice"),
    "a path in a licence": (lambda m: {"LICENSE/../../outside": "x"}, "no part of a voice"),
    "a path as its name": (header_with(name="../outside"), "--name"),
    "too many files": (lambda m: {f"a{n}.npy": "" for n in range(2001)}, "2,000 files"),
    "a huge licence": (lambda m: {"LICENSE": bytes(2 * 10**6)}, "too large"),
    "huge alignments": (lambda m: {"00.json.xz": lzma.compress(bytes(10**7), preset=0)}, "large"),
    "other audio": (lambda m: {"00.opus": b"RIFF" + bytes(100)}, "not Opus"),
    "cut audio": (lambda m: {"00.opus": m["00.opus"][:9000]}, "00.opus"),
    "a newer format": (header_with(version=2), "upgrade"),
    "no sample rate": (header_with(sample_rate=0), "sample rate"),
    "a day's recording": (first_recording_with("ends", lambda e: [*e[:-1], 2**31]), "150 s"),
    "times backwards": (first_recording_with("ends", lambda e: [-5, *e[1:]]), "out of order"),
    "a strange name": (first_recording_with("name", lambda _: "\x1b[2J"), "no name"),
    "an unknown phone": (first_recording_with("words", lambda w: [["a", "Q", ""], *w]), "no phone"),
    "cuts outside": (array_with("unit_starts.npy", lambda a: a * 9), "out of order"),
    "too few measures": (array_with("measures.npy", lambda a: a[1:]), "shape"),
    "no numbers": (array_with("measures.npy", lambda a: a * np.nan), "out of range"),
    "a short model": (array_with("model_means_layer0.npy", lambda a: a[9:]), "model"),
    "a pickle": (array_with("model_centre.npy", lambda a: a.astype(object)), "damaged"),
}


@pytest.mark.parametrize(("change", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_gets_a_message_and_leaves_nothing(unisel, exported, tmp_path, change, cause):
    code, _, errors = unisel("voice", "install", write_changed(exported, change))
    assert code == 1 and cause in errors.splitlines()[-1]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["changed"]


@pytest.mark.parametrize("limit", ["MOST_RECORDINGS", "MOST_AUDIO_BYTES", "MOST_PHONES"])
def test_limits_are_met_before_anything_is_decoded(unisel, exported, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 2)
    monkeypatch.delattr(packed, "read_part")
    assert "too large" in unisel("voice", "install", exported)[2]


def test_what_is_not_a_whole_export_gets_a_message(unisel, exported):
    Path("half").write_bytes(exported.read_bytes()[:20_000])
    Path("text").write_text("hello")
    causes = {"half": "damaged", "text": "not an export", ".": "not a file", "no": "cannot read"}
    for name, cause in causes.items():
        assert cause in unisel("voice", "install", name)[2]


def test_arrays_of_another_schema_are_made_afresh(unisel, exported):
    change = header_with(schema={"language": "en"}, description="Ann\x1b[2J")
    code, output, errors = unisel("voice", "install", write_changed(exported, change))
    assert code == 0 and "learning targets" in errors and "\x1b" not in output
