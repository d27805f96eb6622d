"""Building the voice in the background, while the page asks how far it has got."""

import threading
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from warnings import catch_warnings

from costs.common.errors import UniselError
from synth.apps.server.errors import RequestError, collect_warnings, server_log
from synth.synthesizer import Synthesizer
from voices.builder import build_voice
from voices.catalogue import VOICES
from voices.corpus.advice import advice_for
from voices.corpus.read.rebuilding import is_built_from
from voices.recorder.session import Session

_STOPPING_SECONDS = 10


class Status(NamedTuple):
    state: str = "idle"  # or "building", "built" or "failed"
    name: str = ""
    message: str = ""  # the stage, the voice's summary, or the error
    share: float | None = None  # of the stage that is done
    warnings: tuple[str, ...] = ()


class _Stopped(Exception):
    """The recorder is ending. This unwinds the build, so that it leaves no draft."""


class Building:
    def __init__(self, session: Session) -> None:
        self.status = Status()
        self.tts: Synthesizer | None = None  # of the latest voice that was built
        self._session, self._starting, self._stopping = session, threading.Lock(), False
        self._thread: threading.Thread | None = None

    def start(self, name: str, *, replace: bool) -> None:
        folder = VOICES.place_for(name)
        with self._starting:
            if self.status.state == "building":
                raise RequestError("a voice is being built already", status=HTTPStatus.CONFLICT)
            if name in VOICES.names() and not (
                replace or is_built_from(folder, self._session.folder)
            ):
                cause = (
                    f"there is a voice {name} already, of other recordings: replace it, or choose"
                    " another name"
                )
                raise RequestError(cause, status=HTTPStatus.CONFLICT, code="voice_exists")
            self.status = Status("building", name, "reading the takes")
            self._thread = threading.Thread(target=self._run, args=[folder, replace], daemon=True)
            self._thread.start()

    def close(self) -> None:
        with catch_warnings(action="ignore"):  # joblib would remark on the work that is dropped
            self._stopping = True
            if self._thread:
                self._thread.join(_STOPPING_SECONDS)

    def _run(self, folder: Path, replace: bool) -> None:
        try:
            self.status = self._build(folder, replace)
        except _Stopped:
            pass
        except (UniselError, OSError) as error:
            self.status = Status("failed", folder.name, str(error))
        except Exception:  # or the page would wait for ever
            server_log.exception("the build failed")
            self.status = Status("failed", folder.name, "the terminal shows the cause")

    def _build(self, folder: Path, replace: bool) -> Status:
        with collect_warnings() as warnings:
            self.tts = None  # Windows cannot replace a voice that is open
            with self._session.aligning:
                summary = build_voice(
                    self._session.folder,
                    folder,
                    language=self._session.language,
                    replace=replace,
                    progress=self._progress,
                )
            self.status = Status("building", folder.name, "getting ready to speak")
            self.tts = Synthesizer(folder, progress=self._progress)
        report = f"{advice_for(summary)}\n\n{summary}"
        return Status("built", folder.name, report, warnings=tuple(warnings))

    def _progress[Step](self, steps: Iterable[Step], title: str, total: int, /) -> Iterator[Step]:
        self.status = self.status._replace(message=title, share=0)
        for done, step in enumerate(steps):
            if self._stopping:
                raise _Stopped
            self.status = self.status._replace(message=title, share=done / max(total, 1))
            yield step
        self.status = self.status._replace(share=None)
