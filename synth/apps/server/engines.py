"""Loading synthesizers, and keeping the latest for as long as their files stay the same."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from costs.common.files import checksum, digest
from costs.common.progress import Progress, silent
from costs.plugins.fingerprint import fingerprint
from costs.plugins.registry import JOIN_COSTS
from synth.apps.server.choices import Choice, Choices
from synth.apps.server.errors import blamed_on_client, collect_warnings
from synth.export.audio import stream_audio
from synth.export.encoding import Encoding
from synth.selection.bans import banned_units
from synth.synthesizer import Synthesizer
from synth.versions import version_of
from voices.language.front_end import UserLexicon
from voices.language.text.identification import other_language
from voices.store.cache.entries import cache_folder
from voices.store.manifest import MANIFEST

# Each synthesizer holds files open, and macOS allows a process 256. One that was let go is soon
# loaded again, since its slow work stays in the cache.
_MOST_KEPT = 4
_WARM_UP_TEXT = "Is Zorblat 1 ready?"  # questions, numbers and new words each load more code
Bans = Sequence[tuple[str, float]]


class Engine(NamedTuple):
    tts: Synthesizer
    warnings: list[str]  # given while it was loaded; they hold for all that it says
    code: str  # lets the blind test tell apart two engines with the same names


@dataclass
class _Slot:
    """Where the engine of one choice is kept. One request loads it, and the others wait."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    engine: Engine | None = None
    version: object = None  # of the files that it was loaded from


class Engines:
    """The server's synthesizers. The arguments are its defaults, as `Synthesizer` takes them."""

    def __init__(
        self, voice: str | None, join_cost: str, convert: str | None, lexicon: UserLexicon
    ) -> None:
        self.choices = Choices(voice, join_cost, convert)
        self._lexicon = lexicon
        self._progress: Progress = silent
        self._slot_for = lru_cache(_MOST_KEPT)(lambda choice: _Slot())

    def warm_up(self, progress: Progress) -> None:
        """Do the slow work of a first use, and let a bad default fail now."""
        self._progress = progress
        default = self.choices.choose(None, None, None)
        tts = self._shared(default).tts
        audio = tts.synthesize(_WARM_UP_TEXT, speed=1.1).audio
        tts.synthesize("<speak>1</speak>", ssml=True)
        other_language(3 * _WARM_UP_TEXT, tts.language)  # loads the identifier
        for kind in ("mp3", "alaw"):  # these import PyAV, and start the resampler
            list(stream_audio([audio], tts.sample_rate, Encoding.choose(kind, tts.sample_rate)))
        # Another voice, such as john's, is not unpacked until a client asks for it.
        if (male := self.choices.choose("onyx", None, None)).voice == default.voice:
            self._shared(male).tts.synthesize(_WARM_UP_TEXT)
        self._progress = silent  # a client's long text must not draw a bar in the log

    def get(
        self, voice: str | None, join_cost: str | None, convert: str | None, bans: Bans = ()
    ) -> Engine:
        """Return the engine for a request's names. Requests without bans share theirs."""
        choice = self.choices.choose(voice, join_cost, convert, bans)
        shared = self._shared(choice)
        if not bans:
            return shared
        with blamed_on_client():
            banned_units(shared.tts.voice, bans)
        return self._load(choice, bans)

    def _shared(self, choice: Choice) -> Engine:
        slot = self._slot_for(choice)
        with slot.lock:
            version = [version_of(path) for path in (choice.voice, choice.convert) if path]
            if slot.engine is None or slot.version != version:
                slot.engine = None  # close the old files first
                slot.engine, slot.version = self._load(choice), version
            return slot.engine

    def _load(self, choice: Choice, bans: Bans = ()) -> Engine:
        with collect_warnings() as warnings:
            cost = JOIN_COSTS.make(choice.join_cost)
            tts = Synthesizer(
                choice.voice,
                cost,
                choice.convert,
                lexicon=self._lexicon,
                bans=bans,
                progress=self._show,
            )
        code = _code(choice, tts, fingerprint(cost) or choice.join_cost)
        return Engine(tts, [_without_paths(warning, choice) for warning in warnings], code)

    def _show[Step](self, steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]:
        return self._progress(steps, title, total)


def _code(choice: Choice, tts: Synthesizer, cost: str) -> str:
    """Return a short hash of the contents of the voice, the cost and the conversion.

    Its first letter keeps a spreadsheet from reading the code as a number.
    """
    files = [choice.voice / MANIFEST, choice.convert]  # a built-in voice has no manifest
    checksums = [checksum(file) for file in files if file and file.exists()]
    return "s" + digest(" ".join([tts.voice.identity, cost, *checksums]))[:8]


def _without_paths(warning: str, choice: Choice) -> str:
    """Clients read warnings, and should not learn where the server keeps its files."""
    for place in filter(None, [choice.convert, choice.voice, cache_folder()]):
        for spelling in (place.resolve(), place.absolute()):
            warning = warning.replace(str(spelling), spelling.name.removesuffix(".vc"))
    return warning
