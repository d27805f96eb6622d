"""Render pronounced words with a Piper voice, run directly through onnxruntime."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from costs.common.arrays import Array
from voices.language import Word, words_of
from voices.language.english.phones import is_vowel
from voices.language.utterance import without_stress

# en_US-ljspeech-medium is an American speaker, but was trained on eSpeak's British
# transcriptions. So it gets CMUdict's phones in eSpeak's British symbols, with every R written.
_PAIRS = (
    "P p B b T t D d K k G ɡ CH tʃ JH dʒ F f V v TH θ DH ð S s Z z SH ʃ ZH ʒ HH h M m N n NG ŋ"
    " L l R ɹ W w Y j AA ɒ AE a AH ʌ AO ɔː AW aʊ AY aɪ EH ɛ ER ɜːɹ EY eɪ IH ɪ IY iː OW əʊ OY ɔɪ"
    " UH ʊ UW uː AH0 ə IY0 i ER0 əɹ"
).split()
_SYMBOLS = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_BEFORE_R = {"AA": "ɑː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə"}
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}
_UNSTRESSED = frozenset(
    "a an the of to and in is was it for on with as at i you he she we they his her are be by but"
    " or from had has have been were will would can could shall me him us them my your its our"
    " their than if that".split()
)


def _transcribe_word(word: Word) -> str:
    weak = word.text in _UNSTRESSED and not word.punctuation and not word.fixed
    phones, symbols = [*word.phones, "", ""], []
    for i, phone in enumerate(word.phones):
        name = without_stress(phone)
        symbol = _SYMBOLS.get(phone) or _SYMBOLS[name]
        if phones[i + 1] == "R" and not is_vowel(phones[i + 2]):
            symbol = _BEFORE_R.get(name, symbol)
        elif name == "AO" and phones[i + 1] in ("F", "S", "TH", "NG", "G"):
            symbol = "ɒ"  # off, loss, long
        elif name == "AH" and word.text in ("of", "from", "what"):
            symbol = "ɒ"
        elif phone == "AH0" and i in (0, len(word.phones) - 1) and not (weak and i):
            symbol = "ɐ"  # to this model, "sofə" is "sofer"
        symbols.append(("" if weak else _STRESS_MARKS.get(phone[-1], "")) + symbol)
    return "".join(symbols)


class Piper:
    """A voice of rhasspy/piper-voices, such as "ljspeech", downloaded on first use."""

    def __init__(
        self, speaker: str, *, noise: float = 0.4, slowness: float = 1.1, timing_noise: float = 0.2
    ) -> None:
        """The defaults are slower and steadier than Piper's own."""
        model = f"en/en_US/{speaker}/medium/en_US-{speaker}-medium.onnx"
        config = Path(hf_hub_download("rhasspy/piper-voices", model + ".json"))
        settings = json.loads(config.read_text(encoding="utf-8"))
        self.sample_rate: int = settings["audio"]["sample_rate"]
        self.espeak_voice: str = settings["espeak"]["voice"]  # whose phones it was trained on
        self._ids = settings["phoneme_id_map"]
        self._scales = np.array([noise, slowness, timing_noise], np.float32)
        onnxruntime.set_seed(0)
        self._model = onnxruntime.InferenceSession(hf_hub_download("rhasspy/piper-voices", model))

    def read(self, text: str) -> Array:
        """Say a sentence with unisel's own pronunciations."""
        return self.render(" ".join(_transcribe_word(w) + w.punctuation for w in words_of(text)))

    def render(self, symbols: str) -> Array:
        # ^ and $ start and end a sentence, and the blank _ follows every symbol.
        ids = [i for symbol in "_".join(f"^{symbols}$") for i in self._ids[symbol]]
        inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": self._scales}
        return self._model.run(None, inputs)[0].ravel()
