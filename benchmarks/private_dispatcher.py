"""A real speech-dispatcher with its own home and socket, whose sound card is a file."""

import os
import select
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_START_SECONDS = 120


def environment(home: Path) -> dict[str, str]:
    """Keep speech-dispatcher, its clients and `unisel speechd install` inside `home`."""
    return {
        "HOME": str(home),
        "XDG_CONFIG_HOME": f"{home}/config",
        "XDG_DATA_HOME": f"{home}/share",
        "XDG_RUNTIME_DIR": str(home),
        "SPEECHD_ADDRESS": f"unix_socket:{home}/socket",
        "SPEECHD_CMD": "/bin/false",  # a client must not start another
    }


def configure(home: Path, lines: str = "", method: str = "alsa") -> None:
    """Send the audio to `home`/sound as raw samples, with no wait for them to be played.

    With "alsa" they are written when a message ends. With "libao", all but the last 10 ms are
    written as they come.
    """
    card = f'pcm.card {{ type file; slave.pcm {{ type null }}; file "{home}/sound"; format raw }}'
    (home / ".asoundrc").write_text(card)
    (folder := home / "config" / "speech-dispatcher").mkdir(parents=True, exist_ok=True)
    (home / ".libao").write_text("default_driver=alsa\ndev=card\nbuffer_time=10\nuse_mmap=no\n")
    usual = f'AudioOutputMethod "{method}"\nAudioALSADevice "card"\nDefaultVolume 100\n'
    (folder / "speechd.conf").write_text(usual + lines)


class Client:
    """Speaks SSIP, as a screen reader does."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._unread = connection, b""
        self._events: list[str] = []

    def fileno(self) -> int:
        return self._connection.fileno()

    def ask(self, command: str) -> list[str]:
        """Return the lines of the reply, without their codes."""
        self._connection.sendall(f"{command}\n".replace("\n", "\r\n").encode())
        while not (reply := self._read()):
            pass
        if not reply[0].startswith("2"):
            raise RuntimeError(f"{command}: {reply}")
        return [line[4:] for line in reply]

    def event(self) -> str:
        """Wait for an event. Return a mark's name, or such as BEGIN, END or CANCELED."""
        while not self._events:
            self._read()
        return self._events.pop(0)

    def has_event(self, *kinds: str) -> bool:
        """Take the events that have come, and tell whether one was of these kinds."""
        while self._events or self._unread or select.select([self], [], [], 0)[0]:
            if self.event() in kinds:
                return True
        return False

    def _read(self) -> list[str]:
        """Return a reply, or else keep an event and return nothing."""
        lines = [self._line()]
        while lines[-1][3] == "-":
            lines.append(self._line())
        if not lines[0].startswith("7"):
            return lines
        self._events.append(lines[-2 if lines[0].startswith("700") else -1][4:])
        return []

    def _line(self) -> str:
        while b"\r\n" not in self._unread:
            if not (received := self._connection.recv(4096)):
                raise EOFError
            self._unread += received
        line, _, self._unread = self._unread.partition(b"\r\n")
        return line.decode()


@contextmanager
def running(home: Path) -> Iterator[Client]:
    """Start speech-dispatcher, and yield a client that has asked to hear of all events."""
    command = ["speech-dispatcher", "--run-single", "--timeout", "0", "--log-dir", str(home)]
    command += ["--socket-path", f"{home}/socket", "--pid-file", f"{home}/pid"]
    settings = os.environ | environment(home)
    with (
        (home / "start.log").open("w") as log,
        subprocess.Popen(command, env=settings, stdout=log, stderr=log) as server,
        socket.socket(socket.AF_UNIX) as connection,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while connection.connect_ex(f"{home}/socket"):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"speech-dispatcher did not start: see its log in {home}")
                time.sleep(0.05)
            connection.settimeout(_START_SECONDS)
            client = Client(connection)
            client.ask("SET self CLIENT_NAME user:unisel:main")
            client.ask("SET self NOTIFICATION all on")
            yield client
        finally:
            server.terminate()
