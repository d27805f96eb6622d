"""Wyoming, the protocol by which Home Assistant asks for speech.

An event is a line of JSON, which may announce more JSON and a payload. A client sends either one
`synthesize`, or `synthesize-start`, `synthesize-chunk`s and `synthesize-stop`. The answer is
`audio-start`, `audio-chunk`s and `audio-stop`, and for a stream `synthesize-stopped` after those.
"""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Attribution, Info, TtsProgram, TtsVoice
from wyoming.ping import Pong
from wyoming.tts import SynthesizeStopped

from synth.apps.lulls import Inbox, with_lulls
from synth.apps.server import speaking
from synth.apps.server.engines import Engine, Engines
from synth.apps.server.errors import (
    RequestError,
    as_refusal,
    blamed_on_server,
    collect_warnings,
    server_log,
)
from synth.apps.server.guard import Body
from synth.apps.server.queueing import FAREWELL_SECONDS, PATIENCE_SECONDS, Queue, Turns
from synth.export.audio import stream_audio
from synth.export.encoding import Encoding
from voices.language.text.reading import Sentence

_WIDTH, _CHANNELS = 2, 1  # bytes in a sample; mono
_CHUNK_BYTES = 8192
_LONGEST_LINE = 1_000_000  # bytes
_MOST_UNSPOKEN = 1_000_000  # characters, which take most of a day to say
_PIECE = 4096  # characters of a stream that are scanned at once


class _Voice(BaseModel):
    name: str | None = None
    language: str | None = None


class _Start(BaseModel):
    voice: _Voice | None = None
    text_format: Literal["text", "ssml"] | None = None


class _Text(BaseModel):
    text: str = Field(max_length=_MOST_UNSPOKEN)


class _Ping(BaseModel):
    text: str | None = Field(None, max_length=_LONGEST_LINE)


class _EventReader(asyncio.StreamReader):
    """Makes up for two habits of the wyoming package.

    It returns None both for bad JSON and at the end of the input, so here the end raises. And it
    reads as many bytes as an event announces, so here that is limited.
    """

    async def readline(self) -> bytes:
        if line := await super().readline():
            return line
        raise EOFError

    async def readexactly(self, n: int) -> bytes:
        Body().require_room_for(n)
        return await super().readexactly(n)


async def serve_wyoming(listening: socket.socket, engines: Engines, queue: Queue) -> None:
    async def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):  # the server is stopping
            await _Connection(reader, writer, engines, queue).run()

    def protocol() -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(_EventReader(_LONGEST_LINE), connected)

    server = await asyncio.get_running_loop().create_server(protocol, sock=listening)
    try:
        await asyncio.Event().wait()
    finally:
        server.close()


@dataclass
class _Connection:
    _reader: asyncio.StreamReader
    _writer: asyncio.StreamWriter
    _engines: Engines
    _queue: Queue
    _spoken: int = 0  # how many characters of the current stream have been spoken

    async def run(self) -> None:
        """Any fault ends the connection, since Home Assistant would otherwise wait for ever."""
        try:
            while True:
                await self._handle(await self._receive())
        except* RequestError as refusals:
            await self._refuse(refusals.exceptions[0])
        except* EOFError:  # the client has no more to ask, but may still be reading
            pass
        except* OSError:  # the client has gone, or has stalled
            self._writer.transport.abort()
        except* Exception as faults:
            server_log.exception("a Wyoming request failed")
            await self._refuse(faults)
        finally:
            self._writer.close()

    async def _handle(self, event: Event) -> None:
        """Other events are ignored, as the protocol asks."""
        if event.type == "describe":
            with blamed_on_server("list its voices"):
                languages = await self._queue.wait_for(self._engines.choices.languages)
            await self._send(_info(languages))
        elif event.type == "ping":
            await self._send(Pong(_fields(_Ping, event).text).event())
        elif event.type == "synthesize":
            with self._queue.admitted():
                await self._speak(_fields(_Start, event), _fields(_Text, event).text)
        elif event.type == "synthesize-start":
            with self._queue.admitted():
                await self._speak_stream(_fields(_Start, event))

    async def _speak_stream(self, start: _Start) -> None:
        inbox, self._spoken = Inbox(), 0
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._speak(start, with_lulls(inbox)))
            try:
                await self._receive_text(inbox)
            finally:
                inbox.put(EOFError())  # frees a thread that would wait for more
        await self._send(SynthesizeStopped().event())

    async def _receive_text(self, inbox: Inbox) -> None:
        """A `synthesize` here only repeats the whole text, for servers that cannot stream."""
        received = 0
        while (event := await self._receive()).type != "synthesize-stop":
            if event.type in ("describe", "ping"):
                await self._handle(event)
            elif event.type == "synthesize-chunk":
                text = _fields(_Text, event).text
                received += len(text)
                if received - self._spoken > _MOST_UNSPOKEN:
                    cause = f"more than {_MOST_UNSPOKEN:,} characters are waiting to be spoken"
                    raise RequestError(f"{cause}: send the text more slowly, or in several streams")
                for first in range(0, len(text), _PIECE):
                    inbox.put(text[first : first + _PIECE])
        inbox.put(None)

    async def _speak(self, start: _Start, text: str | Iterator[str]) -> None:
        engine = await self._queue.load(lambda: self._engine(start.voice or _Voice()))
        tts, rate = engine.tts, engine.tts.sample_rate
        turns, started = Turns(self._queue), False
        sentences = speaking.read(tts, text, ssml=start.text_format == "ssml")

        def read_next() -> list[Sentence]:
            with blamed_on_server("read that text"):
                return [sentence] if (sentence := next(sentences, None)) else []

        with collect_warnings(engine.warnings) as warnings:
            # A text with no sentences goes round once too, and `speak` then gives a short silence.
            while (ready := await self._queue.wait_for(read_next)) or not started:
                self._spoken = ready[0].cues[-1].span[1] if ready else 0
                chunks = stream_audio(speaking.speak(tts, ready), rate, Encoding("pcm", rate))
                async for audio in turns.take(chunks):
                    if not started:
                        await self._send(AudioStart(rate, _WIDTH, _CHANNELS).event())
                    started = True
                    for first in range(0, len(audio), _CHUNK_BYTES):
                        part = audio[first : first + _CHUNK_BYTES]
                        await self._send(AudioChunk(rate, _WIDTH, _CHANNELS, part).event())
        stop = AudioStop().event()
        if warnings:
            stop.data["warnings"] = warnings
        await self._send(stop)

    def _engine(self, voice: _Voice) -> Engine:
        name = voice.name or (voice.language and self._engines.choices.speaker_for(voice.language))
        return self._engines.get(name or None, None, None)

    async def _receive(self) -> Event:
        """Raise EOFError once the client has sent all that it will."""
        await asyncio.sleep(0)  # events that have already come must not keep other clients waiting
        with suppress(LookupError, TypeError, AttributeError, RecursionError):  # the wrong JSON
            async with asyncio.timeout(PATIENCE_SECONDS):
                if event := await async_read_event(self._reader):
                    return event
        cause = 'that is not a Wyoming event: send a line of JSON with a "type", of at most 1 MB'
        raise RequestError(cause, code="invalid_value")

    async def _send(self, event: Event) -> None:
        """This waits while the client is behind, so that audio does not pile up in memory."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            await async_write_event(event, self._writer)

    async def _refuse(self, fault: Exception) -> None:
        error = as_refusal(fault)
        with suppress(OSError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await self._send(Error(str(error.details()["message"]), error.code).event())
                self._writer.write_eof()
                # To close with unread input would reset the connection, and lose the message.
                while await self._reader.read(_CHUNK_BYTES):
                    pass


def _fields[Fields: BaseModel](kind: type[Fields], event: Event) -> Fields:
    try:
        return kind.model_validate(event.data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "data"
        raise RequestError(f"{place}: {first['msg']}", code="invalid_value") from None


def _info(languages: dict[str, str]) -> Event:
    ours = Attribution(name="unisel", url="")
    voices = [TtsVoice(name, ours, True, name, None, [tag]) for name, tag in languages.items()]
    program = TtsProgram(
        name="unisel",
        attribution=ours,
        installed=True,
        description="Unit-selection text-to-speech",
        version=None,
        voices=voices,
        supports_synthesize_streaming=True,
    )
    return Info(tts=[program]).event()
