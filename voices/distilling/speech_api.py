"""Any server with OpenAI's speech API as a teacher."""

import os
import re
import tempfile
import time
from http import HTTPStatus
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

import requests

from costs.audio.reading import read_audio
from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError
from voices.distilling.teacher import Teacher, Unanswered
from voices.language import Language, Word

KEY_VARIABLE = "UNISEL_TEACHER_KEY"
DEFAULT_MODEL = "tts-1"
_SECONDS = 120  # for one sentence's whole answer
_MOST_BYTES = 30_000_000
_LONGEST = 60  # seconds of audio
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_CURES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: f"set {KEY_VARIABLE} to its key",
    HTTPStatus.FORBIDDEN: f"set {KEY_VARIABLE} to its key",
    HTTPStatus.NOT_FOUND: "check the URL, which usually ends in /v1, the voice and the model",
}


class SpeechApi(Teacher):
    """`url` is the API's base, such as http://localhost:8880/v1."""

    licence = "not known; the terms of that service and of its model apply"
    is_local = False

    def __init__(self, url: str, voice: str | None, model: str | None = None) -> None:
        try:
            parts = urlsplit(url)
            # Refuse a host such as a..b now, since requests has no error of its own for it.
            (parts.hostname or "").encode("idna")
        except ValueError as error:
            raise UniselError(f"the teacher's URL cannot be read: {error}") from None
        if "@" in parts.netloc:
            raise UniselError(f"take the name and password out of the URL, and set {KEY_VARIABLE}")
        if not parts.hostname:
            raise UniselError("the teacher's URL has no host")
        if not voice:
            raise UniselError("choose one of the server's voices with --teacher-voice")
        base = parts.path.rstrip("/").removesuffix("/audio/speech") or "/v1"
        self._url = parts._replace(path=f"{base}/audio/speech").geturl()
        self._fields = {"model": model or DEFAULT_MODEL, "voice": voice, "response_format": "wav"}
        # OpenAI's own key goes to nobody else.
        is_openai = (parts.scheme, parts.hostname) == ("https", "api.openai.com")
        fallback = os.environ.get("OPENAI_API_KEY", "") if is_openai else ""
        self._key = os.environ.get(KEY_VARIABLE, fallback).strip()
        if not re.fullmatch(r"[ -~]*", self._key):
            raise UniselError(f"{KEY_VARIABLE} holds characters that a key cannot have")
        label = PureWindowsPath(voice).name  # a server that clones may take a private path
        self.name = f"the voice {label} of the speech server {parts.hostname}"
        self.version = f"{parts.netloc}{base}?{parts.query} {self._fields}"

    def read(self, text: str, words: list[Word], language: Language) -> tuple[Array, int]:
        spelled_out = " ".join(word.text + word.punctuation for word in words)
        if re.search(r"\d", text) and not re.search(r"\d", spelled_out):
            text = spelled_out  # there are many ways to read a number, and the labels have ours
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "answer")).write_bytes(self._ask(text))
            try:
                return read_audio(path, longest=_LONGEST)  # in whatever format it came
            except SystemFault:
                raise
            except UniselError:
                raise Unanswered("its answer is not a sentence of audio") from None

    def _ask(self, text: str) -> bytes:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        deadline, body = time.monotonic() + _SECONDS, bytearray()
        try:
            with requests.post(
                self._url,
                json=self._fields | {"input": text},
                headers=headers,
                timeout=_SECONDS,
                stream=True,
            ) as answer:
                for piece in answer.iter_content(4096):
                    body += piece
                    if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                        raise Unanswered("its answer does not end")
        except requests.Timeout:
            raise Unanswered(f"it does not answer in {_SECONDS} s") from None
        except requests.RequestException as error:  # whose text would repeat the URL's query
            raise Unanswered(f"it cannot be reached ({type(error).__name__})") from None
        if not answer.ok:
            raise self._refusal(answer, body.decode(errors="replace"))
        return bytes(body)

    def _refusal(self, answer: requests.Response, body: str) -> Exception:
        body = body.replace(self._key, "…") if self._key else body
        said = "".join(filter(str.isprintable, " ".join(body.split())[:200]))
        cause = f"it answers {answer.status_code} {said}".strip()
        if answer.status_code in _PASSING or answer.status_code >= 500:
            wait = answer.headers.get("Retry-After", "")
            return Unanswered(
                cause, float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else None
            )
        if cure := _CURES.get(answer.status_code):
            return UniselError(f"{self.name} does not speak: {cause}; {cure}")
        # It may object to this sentence alone. If it objects to all, the job soon stops.
        return Unanswered(f"{cause}; check --teacher-voice and --teacher-model", wait=0)
