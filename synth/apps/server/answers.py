"""Speech as an HTTP answer: sent as it is made, either bare or as server-sent events."""

import asyncio
import base64
import json
import os
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from costs.common.arrays import Array
from synth.apps.server.engines import Engine
from synth.apps.server.errors import RequestError, as_refusal, collect_warnings
from synth.apps.server.queueing import (
    FAREWELL_SECONDS,
    PATIENCE_SECONDS,
    Queue,
    Turns,
    refused_when_stopping,
    watch_for_hang_up,
)
from synth.export.audio import coding, stream_audio
from synth.export.encoding import Encoding

WARNINGS_HEADER = "x-unisel-warnings"
_LONGEST_HEADER = 3000  # bytes; nginx takes 4,096 for all of them
_CHUNK_BYTES = 2**18  # of a whole file; a larger one waits on disk
_MOST_WHOLE_MEGABYTES = 100  # over half an hour of WAV at 24 kHz


class Audio(NamedTuple):
    """What is to be sent. Taking the next of the `pieces` does the work of speaking it."""

    pieces: Iterable[Array]
    sample_rate: int
    encoding: Encoding
    whole: bool  # send it only when it is finished, and with its length


class SpokenAnswer(Response):
    """Sends no headers until there is audio, so that a fault before that gets an error status.

    After a later fault the connection is cut with no last chunk, which clients report as an error.
    """

    def __init__(
        self,
        queue: Queue,
        load: Callable[[], Engine],
        prepare: Callable[[Engine], Audio],
        media_type: str,
        *,
        events: bool,
    ) -> None:
        super().__init__(media_type="text/event-stream" if events else media_type)
        del self.headers["content-length"]
        self.headers["x-accel-buffering"] = "no"  # or nginx would hold the stream back
        self.headers["x-request-id"] = uuid.uuid4().hex  # LiveKit warns of an answer with none
        self._queue, self._load, self._prepare, self._events = queue, load, prepare, events
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with self._queue.admitted(), refused_when_stopping():
                await self._answer(Request(scope, receive), send)
        except TimeoutError:
            pass  # the client has stopped reading
        except Exception as fault:
            if not self._started:
                raise
            if self._events:
                with suppress(TimeoutError):
                    async with asyncio.timeout(FAREWELL_SECONDS):
                        await self._send(send, _event("error", error=as_refusal(fault).details()))
            if not isinstance(fault, RequestError):  # unforeseen, so uvicorn must log it
                raise

    async def _answer(self, request: Request, send: Send) -> None:
        with watch_for_hang_up(request) as require_client:
            engine = await self._queue.load(self._load)
            with collect_warnings(engine.warnings) as warnings:
                async for audio in Turns(self._queue).take(self._coded(engine)):
                    require_client()
                    if audio and not self._started:
                        await self._start(send, warnings)
                    if audio:
                        await self._send(send, _delta(audio) if self._events else audio)
        await self._send(send, _done(warnings) if self._events else b"", last=True)

    def _coded(self, engine: Engine) -> Iterator[bytes]:
        pieces, sample_rate, encoding, whole = self._prepare(engine)
        if not whole:
            yield from stream_audio(pieces, sample_rate, encoding)
            return
        with tempfile.SpooledTemporaryFile(4 * _CHUNK_BYTES) as file:
            for _ in coding(file, pieces, sample_rate, encoding, live=False):
                _require_room_for(file.tell())
                yield b""  # others may have a turn
            if not self._events:
                self.headers["content-length"] = str(file.seek(0, os.SEEK_END))
            file.seek(0)
            yield from iter(lambda: file.read(_CHUNK_BYTES), b"")

    async def _start(self, send: Send, warnings: list[str]) -> None:
        shown = list(warnings)
        while len(json.dumps(shown)) > _LONGEST_HEADER:
            shown.pop()
        if shown:
            self.headers[WARNINGS_HEADER] = json.dumps(shown)  # which escapes all but plain ASCII
        self._started = True
        start = {"status": HTTPStatus.OK, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})

    async def _send(self, send: Send, body: bytes, *, last: bool = False) -> None:
        """This waits while the client is behind, so that audio does not pile up in memory."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            await send({"type": "http.response.body", "body": body, "more_body": not last})


def _require_room_for(size: int) -> None:
    if size > _MOST_WHOLE_MEGABYTES * 1_000_000:
        raise RequestError(
            f"an answer that is sent whole may have at most {_MOST_WHOLE_MEGABYTES} MB: shorten the"
            ' input, or take a stream, by HTTP/1.1 and without "stream": false',
            code="answer_too_large",
        )


def _delta(audio: bytes) -> bytes:
    return _event("speech.audio.delta", audio=base64.b64encode(audio).decode())


def _done(warnings: list[str]) -> bytes:
    usage = dict.fromkeys(["input_tokens", "output_tokens", "total_tokens"], 0)
    return _event("speech.audio.done", usage=usage, warnings=warnings)


def _event(kind: str, **fields: object) -> bytes:
    return f"data: {json.dumps({'type': kind, **fields})}\n\n".encode()
