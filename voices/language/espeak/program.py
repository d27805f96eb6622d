"""Talking to one running `espeak-ng`. It is under the GPL, so it is neither linked nor shipped."""

import atexit
import os
import re
import secrets
import subprocess
import threading
from contextlib import suppress

from costs.errors import UniselError

PROGRAM = "espeak-ng"
_MISSING = (
    "the language {code!r} needs eSpeak NG, which is not installed: run `sudo apt install"
    " espeak-ng` or `brew install espeak-ng`, or see https://github.com/espeak-ng/espeak-ng"
)
_UNKNOWN = (
    "eSpeak NG has no language {code!r}: `espeak-ng --voices` lists the codes for --language."
    " For a language that it lacks, use --language letters:{code}"
)
# Though quiet, it makes the sound. Its fastest plain speed halves that work, and changes no phone.
_OPTIONS = ("-q", "--ipa", "--sep=_", "-b", "1", "-s", "440")
_MOST_BYTES = 990  # it reads lines of up to 1,000
_MARKUP = re.compile(r"[\[\]\x00-\x1f\x7f-\x9f]")  # [[phonemes]], and commands after \x01
_PASSWORD_PHONES = 12


class Program:
    """Starts on first use, and again in a forked process or after a crash. Threads can share it."""

    _process: "subprocess.Popen[bytes] | None"

    def __init__(self, code: str, *options: str) -> None:
        self._code, self._options = code, options
        self._forget()
        atexit.register(self._stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def version(self) -> str:
        with self._started("--version") as process:
            number = re.search(rb"\d[\w.-]*", process.communicate()[0])
        return number[0].decode() if number else ""

    def transcribe(self, text: str) -> str:
        """Return the IPA of a line of text, or nothing if the line makes eSpeak crash."""
        line = _MARKUP.sub(" ", text).encode(errors="ignore")[:_MOST_BYTES]
        with self._lock:
            try:
                if self._process and self._process.poll() is not None:
                    self._stop()
                return self._exchange(self._process or self._start(), line)
            except (BrokenPipeError, EOFError):
                self._stop()
                return ""
            except BaseException:  # half an answer must not be left for the next caller
                self._stop()
                raise

    def _start(self) -> "subprocess.Popen[bytes]":
        # A line gives any number of lines back. So each is followed by phonemes that no text gives.
        phones = "".join(secrets.choice("ptksmnfl") for _ in range(_PASSWORD_PHONES))
        self._password = f"[[{phones}]]\n".encode()
        process = self._process = self._started(*_OPTIONS, *self._options, "-v", self._code)
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(self._password)
            process.stdin.flush()
        self._reply = next((line for line in process.stdout if b"_" in line), b"")
        if not self._reply:
            self._stop()
            raise UniselError(_UNKNOWN.format(code=self._code))
        return process

    def _exchange(self, process: "subprocess.Popen[bytes]", line: bytes) -> str:
        assert process.stdin and process.stdout
        process.stdin.write(line + b"\n" + self._password)
        process.stdin.flush()
        answer: list[bytes] = []
        for received in process.stdout:
            if received == self._reply:
                return b" ".join(answer).decode(errors="ignore")
            answer.append(received)
        raise EOFError

    def _started(self, *options: str) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                [PROGRAM, *options], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        except (FileNotFoundError, PermissionError):
            raise UniselError(_MISSING.format(code=self._code)) from None

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(BrokenPipeError), process:  # closes its pipes, and waits
                pass

    def _forget(self) -> None:
        self._process = None
        self._lock = threading.Lock()
