"""Kokoro's voices as teachers. One network speaks them all, and a voice is a table of styles."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, os_errors_as
from voices.distilling import symbols
from voices.distilling.models import blamed_on_network, download, open_network
from voices.distilling.teacher import Teacher
from voices.language import Language, Word

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
_MODEL_BYTES = 326_000_000
_SAMPLE_RATE = 24_000
_SPEED = 0.9  # slightly slow speech is clearer once it has been cut up
_STYLES = (510, 256)  # a row for each number of symbols in a sentence
#: By a name's first letter. Its Japanese and Chinese voices read symbols that unisel cannot write.
_LANGUAGES = {"a": "en", "b": "en-gb", "e": "es", "f": "fr-fr", "h": "hi", "i": "it", "p": "pt-br"}
_VOICES = (
    "af_alloy af_aoede af_bella af_heart af_jessica af_kore af_nicole af_nova af_river af_sarah"
    " af_sky am_adam am_echo am_eric am_fenrir am_liam am_michael am_onyx am_puck am_santa bf_alice"
    " bf_emma bf_isabella bf_lily bm_daniel bm_fable bm_george bm_lewis ef_dora em_alex em_santa"
    " ff_siwis hf_alpha hf_beta hm_omega hm_psi if_sara im_nicola pf_dora pm_alex pm_santa"
).split()
# It has one symbol for each diphthong and affricate.
RESPELLINGS = {"eɪ": "A", "aɪ": "I", "aʊ": "W", "oʊ": "O", "əʊ": "Q", "ɔɪ": "Y"}
RESPELLINGS |= {"tʃ": "ʧ", "dʒ": "ʤ", "ts": "ʦ", "dz": "ʣ"}
_BRITISH_RESPELLINGS = RESPELLINGS | {"eə": "ɛː", "iə": "ɪə", "əl": "ᵊl", "ɐ": "ə"}
_AMERICAN = {phone: written.rstrip("ː") for phone, written in symbols.AMERICAN.items()}
_AMERICAN |= {"ER": "ɜɹ", "ER0": "əɹ", "flap": "T"}


class Kokoro(Teacher):
    """`voice` is a name on the hub, or a .bin file."""

    licence = f"Apache-2.0; see https://huggingface.co/{REPOSITORY}"
    terms = Path(__file__).with_name("LICENSE-kokoro").read_text(encoding="utf-8")

    def __init__(self, voice: str) -> None:
        is_file = voice.lower().endswith(".bin")
        name = Path(voice).stem if is_file else voice.lower()
        if re.match("[jz][fm]_", name):
            raise UniselError(f"{name} reads other phones than eSpeak NG's, and so cannot teach")
        if not (is_file or name in _VOICES):
            raise UniselError(
                f"Kokoro has no voice {voice!r}: `unisel voice distill --list` has them all"
            )
        path = Path(voice) if is_file else download(REPOSITORY, f"voices/{name}.bin")
        with os_errors_as(f"cannot read {path}"):
            if path.stat().st_size != 4 * np.prod(_STYLES):
                raise UniselError(f"{path} is not a Kokoro voice, which has 510 by 256 float32")
            self._styles = np.fromfile(path, "<f4").reshape(_STYLES)
        self.name, self.version = f"Kokoro's {name}", f"{checksum(path)} {_SPEED}"
        self.language = _LANGUAGES.get(name[0], "") if re.match(".[fm]_", name) else ""
        tokenizer = json.loads(download(REPOSITORY, "tokenizer.json").read_bytes())
        self._ids = tokenizer["model"]["vocab"]
        self._network = open_network(download(REPOSITORY, "onnx/model.onnx"))

    def read(self, text: str, words: list[Word], language: Language) -> tuple[Array, int]:
        respellings = _BRITISH_RESPELLINGS if language.code.startswith("en-") else RESPELLINGS
        return self.read_symbols(symbols.written(words, language, _AMERICAN, respellings))

    def read_symbols(self, written: str) -> tuple[Array, int]:
        ids = [self._ids[symbol] for symbol in symbols.known(written, self._ids)]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]], np.int64),
            "style": self._styles[[min(len(ids), len(self._styles) - 1)]],
            "speed": np.array([_SPEED], np.float32),
        }
        with blamed_on_network(self.name):
            return self._network.run(None, inputs)[0].ravel(), _SAMPLE_RATE


def listed() -> Iterator[tuple[str, str, int]]:
    """Yield each voice's name, language and bytes."""
    for name in _VOICES:
        yield name, "en-us" if name[0] == "a" else _LANGUAGES[name[0]], _MODEL_BYTES
