"""Piper's voices as teachers. Each is a VITS network in ONNX, with its settings in JSON."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import checksum, os_errors_as
from costs.common.text_files import read_unicode
from voices.distilling import symbols
from voices.distilling.models import NotDownloaded, blamed_on_network, download, open_network
from voices.distilling.teacher import Teacher
from voices.language import Language, Word
from voices.language.languages import ENGLISH

REPOSITORY = "rhasspy/piper-voices"
# Factors on a voice's own settings. Calm, even and slightly slow speech joins best.
_NOISE, _SLOWNESS, _TIMING_NOISE = 0.6, 1.1, 0.25
_USUAL_SCALES = {"noise_scale": 0.667, "length_scale": 1.0, "noise_w": 0.8}  # Piper's defaults


class Piper(Teacher):
    """`voice` is a name on the hub, or a .onnx file. `speaker` chooses among several in it."""

    def __init__(self, voice: str, speaker: str | None = None) -> None:
        model, card, where = _files(voice)
        self.name = f"Piper's {model.stem}" + (f", speaker {speaker}" if speaker else "")
        self.terms = read_unicode(card) if card else ""
        stated = re.search(r"(?im)^\W*licen[cs]e:\s*(.+)", self.terms)
        self.licence = f"{stated[1].strip() if stated else 'not known'}; see {where}"
        try:
            settings = json.loads(read_unicode(Path(f"{model}.json")))
            self._configure(settings, speaker)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UniselError(f"{model}.json is not a Piper voice's settings ({error!r})") from None
        self._network = open_network(model)
        self.version = f"{checksum(model)} {self._inputs}"

    def _configure(self, settings: dict[str, Any], speaker: str | None) -> None:
        self._sample_rate = int(settings["audio"]["sample_rate"])
        self._ids = dict(settings["phoneme_id_map"])
        self._substitutes = dict(settings.get("phoneme_map") or {})
        # Some voices were trained with one symbol for a diphthong such as aɪ.
        clusters = sorted(map("".join, settings.get("vowel_clusters") or ()), key=len, reverse=True)
        self._symbol = re.compile("|".join([*map(re.escape, clusters), "."]), re.DOTALL)
        kind = settings.get("phoneme_type", "espeak").lower().removeprefix("phonemetype.")
        if kind not in ("espeak", "text"):
            raise UniselError(f"{self.name} takes phones of the kind {kind!r}, which unisel lacks")
        self._takes_letters = kind == "text"
        #: The eSpeak NG voice whose phones it was trained on.
        self.espeak_voice: str = settings["espeak"]["voice"]
        self._accent = symbols.AMERICAN if self.espeak_voice == "en-us" else symbols.BRITISH_SYMBOLS
        if settings.get("language", {}).get("code") == "en_US" or self.espeak_voice == "en-us":
            self.language = ENGLISH
        else:  # to eSpeak, plain "en" is British
            self.language = "en-gb" if self.espeak_voice == "en" else self.espeak_voice
        own = _USUAL_SCALES | settings.get("inference", {})
        scales = own["noise_scale"], own["length_scale"], own["noise_w"]
        self._inputs: dict[str, Any] = {
            "scales": np.multiply(scales, (_NOISE, _SLOWNESS, _TIMING_NOISE), dtype=np.float32)
        }
        speakers = settings.get("speaker_id_map") or {}
        if speaker and speaker not in speakers:
            choices = ", ".join(list(speakers)[:20]) or "none to choose from"
            raise UniselError(f"there is no speaker {speaker!r} in this voice; it has {choices}")
        if settings["num_speakers"] > 1:
            number = speakers.get(speaker, settings.get("default_speaker_id", 0))
            self._inputs["sid"] = np.array([number], np.int64)

    def read(self, text: str, words: list[Word], language: Language) -> tuple[Array, int]:
        if self._takes_letters:
            return self.read_symbols(unicodedata.normalize("NFD", text.casefold()))
        return self.read_symbols(symbols.written(words, language, self._accent))

    def read_symbols(self, written: str) -> tuple[Array, int]:
        written = "".join("".join(self._substitutes.get(s, s)) for s in written)
        known = symbols.known(unicodedata.normalize("NFD", written), self._ids)
        # ^ and $ start and end a sentence, and the blank _ lies between all symbols.
        spaced = ["^", "_", *(s for each in self._symbol.findall(known) for s in (each, "_")), "$"]
        with blamed_on_network(self.name):
            ids = np.array(
                [[number for symbol in spaced for number in self._ids[symbol]]], np.int64
            )
            inputs = {"input": ids, "input_lengths": np.array([ids.size], np.int64)}
            return self._network.run(None, inputs | self._inputs)[0].ravel(), self._sample_rate


def listed() -> Iterator[tuple[str, str, int]]:
    """Yield each voice's name, language and bytes."""
    for name, voice in _catalogue().items():
        size = sum(file["size_bytes"] for file in voice["files"].values())
        yield name, voice["language"]["code"], size


def _catalogue() -> dict[str, Any]:
    return json.loads(download(REPOSITORY, "voices.json").read_bytes())


def _files(voice: str) -> tuple[Path, Path | None, str]:
    """Return the network, which has its settings beside it; any model card; and where that is."""
    if voice.lower().endswith(".onnx"):
        model = Path(voice)
        with os_errors_as(f"cannot read {model}"):
            model.stat()
        own_card = model.with_name("MODEL_CARD")
        return model, own_card if own_card.is_file() else None, "the voice's MODEL_CARD"
    catalogue = _catalogue()
    names = {name.lower(): name for name in catalogue}
    if not (name := names.get(voice.lower())):
        near = " or ".join(get_close_matches(voice, catalogue, 3, 0.4))
        hint = f"did you mean {near}? " if near else ""
        raise UniselError(
            f"Piper has no voice {voice!r}: {hint}`unisel voice distill --list` has them all"
        )
    path = next(file for file in catalogue[name]["files"] if file.endswith(".onnx"))
    card_path, card = f"{path.rpartition('/')[0]}/MODEL_CARD", None
    download(REPOSITORY, f"{path}.json")
    with suppress(NotDownloaded):  # the voice will still say where its terms are
        card = download(REPOSITORY, card_path)
    where = f"https://huggingface.co/{REPOSITORY}/blob/main/{card_path}"
    return download(REPOSITORY, path), card, where
