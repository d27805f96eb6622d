"""Talking to one running `espeak-ng`. It is under the GPL, so it is neither linked nor shipped."""

import atexit
import os
import re
import secrets
import subprocess
import threading
from contextlib import suppress

from costs.common.errors import SystemFault, UniselError

PROGRAM = "espeak-ng"
_MISSING = (
    "the language {code!r} needs eSpeak NG, which is not installed: run `sudo apt install"
    " espeak-ng` or `brew install espeak-ng`, or see https://github.com/espeak-ng/espeak-ng"
)
_UNKNOWN = (
    "eSpeak NG has no language {code!r}: `espeak-ng --voices` lists the codes for --language."
    " For a language that it lacks, use --language letters:{code}"
)
_FAILING = (
    "eSpeak NG keeps failing ({cause}): see that the machine has memory to spare and that"
    " `espeak-ng hello` works, and try again"
)
# Even with -q, eSpeak computes the sound. A speed of 440 halves that work, and changes no phone.
_OPTIONS = ("-q", "--ipa", "--sep=_", "-b", "1", "-s", "440")
MOST_BYTES = 600  # of a line; it breaks a clause off soon after, even inside a word
_MARKUP = re.compile(r"[\[\]\x00-\x1f\x7f-\x9f]")  # [[phonemes]], and commands after \x01
_SENTINEL_PHONES = 12
_TRIES = 2
_PATIENCE = 10  # seconds; a line takes milliseconds, so one that takes longer has hung it
_HARMLESS_LINE = b"1"


class FatalLine(SystemFault):
    """One line makes eSpeak NG crash each time, though it can read others."""


class Program:
    """Starts on first use, and again in a forked process or after a crash. Threads can share it."""

    _process: subprocess.Popen[bytes] | None
    _question: object  # a new one for each line that waits for its answer, and None between them

    def __init__(self, code: str, *options: str) -> None:
        self._code, self._options = code, options
        self._has_worked = False  # once it has, a failure is the machine's and not the user's
        self._forget()
        atexit.register(self._stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def version(self) -> str:
        if not (number := re.search(rb"\d[\w.-]*", self._output_with("--version"))):
            raise SystemFault(_FAILING.format(cause="it does not tell its version"))
        return number[0].decode()

    def transcribe(self, text: str) -> str:
        """Return the IPA of a line of text. A crash is never taken for an empty answer."""
        line = _MARKUP.sub(" ", text).encode(errors="ignore")
        with self._lock:
            for _ in range(_TRIES):
                if (answer := self._answer_to(line)) is not None:
                    return answer
            if self._answer_to(_HARMLESS_LINE) is None:
                raise SystemFault(_FAILING.format(cause="it crashes on any text"))
            raise FatalLine("eSpeak NG crashes on a part of the text: reword it, or update eSpeak")

    def _answer_to(self, line: bytes) -> str | None:
        """Return None if eSpeak dies before it has answered."""
        self._question = object()
        try:
            if self._process and self._process.poll() is not None:
                self._stop()
            return self._exchange(self._process or self._start(), line)
        except BrokenPipeError, EOFError:
            self._stop()
            return None
        except BaseException:  # half an answer must not be left for the next caller
            self._stop()
            raise
        finally:
            self._question = None

    def _watch(self, process: subprocess.Popen[bytes], stopped: threading.Event) -> None:
        """Kill a process that stays on one question, so that its hang becomes a crash."""
        earlier = None
        while not stopped.wait(_PATIENCE):
            if earlier and earlier is self._question:
                process.kill()
            earlier = self._question

    def _start(self) -> subprocess.Popen[bytes]:
        # A line of text gives any number of lines back. To find their end, each is followed by a
        # sentinel: a line of random phonemes, whose IPA no text will give.
        phones = "".join(secrets.choice("ptksmnfl") for _ in range(_SENTINEL_PHONES))
        self._sentinel = f"[[{phones}]]\n".encode()
        process = self._process = self._launch(*_OPTIONS, *self._options, "-v", self._code)
        assert process.stdin and process.stdout
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, args=(process, self._stopped), daemon=True).start()
        with suppress(BrokenPipeError):
            process.stdin.write(self._sentinel)
            process.stdin.flush()
        self._sentinel_ipa = next((line for line in process.stdout if b"_" in line), b"")
        if not self._sentinel_ipa:
            self._stop()
            if not self._has_worked and self._lacks_the_language():
                raise UniselError(_UNKNOWN.format(code=self._code))
            raise SystemFault(_FAILING.format(cause="it ends as soon as it is started"))
        self._has_worked = True
        return process

    def _lacks_the_language(self) -> bool:
        """Does eSpeak work in its default language, but not in ours?"""
        in_ours = self._output_with(*_OPTIONS, "-v", self._code, "1")
        return not in_ours and bool(self._output_with(*_OPTIONS, "1"))

    def _output_with(self, *options: str) -> bytes:
        with self._launch(*options) as process:
            try:
                return process.communicate(timeout=2 * _PATIENCE)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                raise SystemFault(_FAILING.format(cause="it does not answer")) from None

    def _exchange(self, process: subprocess.Popen[bytes], line: bytes) -> str:
        assert process.stdin and process.stdout
        process.stdin.write(line + b"\n" + self._sentinel)
        process.stdin.flush()
        answer: list[bytes] = []
        for received in process.stdout:
            if received == self._sentinel_ipa:
                return b" ".join(answer).decode(errors="ignore")
            answer.append(received)
        raise EOFError

    def _launch(self, *options: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                [PROGRAM, *options], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            if isinstance(error, FileNotFoundError | PermissionError) and not self._has_worked:
                raise UniselError(_MISSING.format(code=self._code)) from None
            raise SystemFault(_FAILING.format(cause=error.strerror)) from None

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            self._stopped.set()
            process.kill()
            with suppress(BrokenPipeError), process:  # closes its pipes, and waits
                pass

    def _forget(self) -> None:
        self._process = None
        self._question = None
        self._lock = threading.Lock()
