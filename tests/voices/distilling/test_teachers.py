"""What neural teachers are given. Their networks are stand-ins that say their input back."""

import json
import os
import shutil
import subprocess
import unicodedata

import numpy as np
import pytest

from costs.common.errors import UniselError
from voices.distilling import kokoro, piper, symbols
from voices.distilling.teachers import list_teachers, open_teacher
from voices.language import find_language, words_of

SYMBOLS = "_^$ ,.?ˈˌːðəhˈlɪoʊwɔtɾɚɹAOTɒ"
needs_espeak = pytest.mark.skipif(
    not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="eSpeak NG is not installed"
)


@needs_espeak
@pytest.mark.parametrize(
    ("code", "voice", "accent", "text"),
    [
        ("en", "en-us", symbols.AMERICAN, "Joe thinks city birds boil loud music"),
        ("en", "en", symbols.BRITISH_SYMBOLS, "black socks float missing brown boots"),
        ("es", "es", {}, "Ocho niñas cantan bajo el puente"),
        ("de", "de", {}, "Fünf Mädchen springen plötzlich"),
    ],
)
def test_the_symbols_are_those_that_espeak_writes(code, voice, accent, text):
    own = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", voice, text]).decode()
    ours = symbols.written(words_of(text, language=code), find_language(code), accent)
    assert unicodedata.normalize("NFC", ours).rstrip(".").split() == own.split()


def write_echo(path, echoed, others):
    onnx, _ = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    make, kinds = onnx.helper, {"i": onnx.TensorProto.INT64, "f": onnx.TensorProto.FLOAT}
    inputs = [
        make.make_tensor_value_info(n, kinds[k], None) for n, k in ({echoed: "i"} | others).items()
    ]
    output = make.make_tensor_value_info("audio", kinds["f"], None)
    cast = make.make_node("Cast", [echoed], ["audio"], to=kinds["f"])
    graph = make.make_graph([cast], "echo", inputs, [output])
    onnx.save(make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 15)]), path)


def heard(teacher, text):
    audio, rate = teacher.read(text, words_of(text), find_language("en"))
    return "".join(SYMBOLS[int(number)] for number in audio), rate


def test_a_piper_file_gets_blanks_between_its_symbols_and_gives_its_licence(tmp_path):
    write_echo(
        model := tmp_path / "a.onnx", "input", {"input_lengths": "i", "scales": "f", "sid": "i"}
    )
    settings = {
        "audio": {"sample_rate": 16_000},
        "espeak": {"voice": "en-us"},
        "inference": {"noise_scale": 0.6, "length_scale": 1, "noise_w": 0.8},
        "num_speakers": 2,
        "speaker_id_map": {"ann": 0, "bob": 1},
        "phoneme_id_map": {symbol: [SYMBOLS.index(symbol)] for symbol in SYMBOLS},
    }
    (tmp_path / "a.onnx.json").write_text(json.dumps(settings))
    (tmp_path / "MODEL_CARD").write_text("# Model card\n\n* License: CC BY 4.0\n")
    teacher = open_teacher(f"piper:{model}", "bob")
    assert heard(teacher, "Oh?") == ("^_ˈ_o_ʊ_?_$", 16_000)
    assert teacher.language == "en" and teacher.licence.startswith("CC BY 4.0")
    assert teacher.version != open_teacher(f"piper:{model}", "ann").version
    with pytest.raises(UniselError, match="it has ann, bob"):
        open_teacher(f"piper:{model}", "cy")

    del settings["inference"]
    settings |= {"default_speaker_id": 1, "vowel_clusters": [["o", "ʊ"]]}
    settings["phoneme_id_map"]["oʊ"] = [SYMBOLS.index("O")]
    (tmp_path / "a.onnx.json").write_text(json.dumps(settings))
    assert heard(usual := open_teacher(f"piper:{model}"), "Oh?")[0] == "^_ˈ_O_?_$"
    assert usual.version == open_teacher(f"piper:{model}", "bob").version

    model.write_bytes(b"not a network")
    with pytest.raises(UniselError, match=r"cannot run a\.onnx"):
        open_teacher(f"piper:{model}")


def test_kokoro_gets_its_own_spelling_between_two_zeros(tmp_path, monkeypatch):
    write_echo(tmp_path / "model.onnx", "input_ids", {"style": "f", "speed": "f"})
    vocabulary = {symbol: SYMBOLS.index(symbol) for symbol in SYMBOLS}
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    np.zeros((510, 256), "<f4").tofile(tmp_path / "af_heart.bin")
    monkeypatch.setattr(kokoro, "download", lambda _, name: tmp_path / name.split("/")[-1])
    assert heard(open_teacher("kokoro:af_heart"), "The water, oh.") == ("_ðə wˈɔTəɹ, ˈO._", 24_000)


def test_the_list_goes_by_language(monkeypatch):
    files = {"a.onnx": {"size_bytes": 60_000_000}}
    voices = {f"{c}-a-low": {"language": {"code": c}, "files": files} for c in ("pt_PT", "pl_PL")}
    monkeypatch.setattr(piper, "_catalogue", lambda: voices)
    assert list_teachers("pt_PT") == [("piper:pt_PT-a-low", "pt-pt", 60)]
    assert {teacher.language for teacher in list_teachers("pt")} == {"pt-br", "pt-pt"}
