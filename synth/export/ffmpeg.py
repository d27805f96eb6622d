"""The compressed formats that FFmpeg writes, through PyAV. It is slow to import.

The settings are chosen for sound and size, which benchmarks/coders.py measures. Despite their
names, LAME's quick level 7 and AAC's "fast" search measure as well on speech as the slower ones.
"""

from contextlib import suppress
from types import SimpleNamespace
from typing import IO, NamedTuple, cast

import av

from costs.common.arrays import Array
from synth.export.encoding import Encoding


class _Codec(NamedTuple):
    container: str
    name: str
    options: dict[str, str]
    bit_rate: int = 0  # kbit/s, unless another is asked for


_CODECS = {
    "mp3": _Codec("mp3", "libmp3lame", {"compression_level": "7"}, 80),
    "opus": _Codec("ogg", "libopus", {}, 32),
    # Noise substitution (PNS) is off. It lets each decoder make up its own noise, so a book's
    # peaks could not be checked.
    "aac": _Codec("adts", "aac", {"aac_coder": "fast", "aac_pns": "0"}, 64),
    # LiveKit drops the first frame, so frames are short.
    "flac": _Codec("flac", "flac", {"frame_size": "1024"}),
    "mulaw": _Codec("mulaw", "pcm_mulaw", {}),
    "ulaw": _Codec("mulaw", "pcm_mulaw", {}),
    "alaw": _Codec("alaw", "pcm_alaw", {}),
}
_VARIABLE_MP3 = {"flags": "+qscale", "global_quality": str(3 * 118)}  # LAME's -V 3
_FILE_OPTIONS = {"fflags": "+bitexact"}  # the same speech gives the same bytes
# A stream holds back less audio than the pause after a sentence, so the last word is not delayed.
# It also has no header that would need filling in later.
_STREAM_OPTIONS = {"flush_packets": "1", "metadata_header_padding": "0"}
_STREAM_OPTIONS_BY_CONTAINER = {
    "ogg": {"page_duration": "60000"},  # microseconds
    "mp3": {"write_xing": "0", "id3v2_version": "0"},
}


class FFmpegCoder:
    """Writes one compressed file. If `live`, it never goes back to mend a header."""

    def __init__(self, file: IO[bytes], encoding: Encoding, *, live: bool) -> None:
        self._file, self._encoding, self._position = file, encoding, 0
        self._seek_error: OSError | None = None
        codec, file_options = _CODECS[encoding.kind], dict(_FILE_OPTIONS)
        if live:
            file_options |= _STREAM_OPTIONS | _STREAM_OPTIONS_BY_CONTAINER.get(codec.container, {})
        seeking = {} if live else {"seek": self._seek, "tell": file.tell}
        writer = cast(IO[bytes], SimpleNamespace(write=file.write, **seeking))
        self._container = av.open(writer, "w", codec.container, container_options=file_options)

        options, bit_rate = codec.options, encoding.bit_rate or codec.bit_rate
        # A live MP3 has no header, so players guess its length from a bit rate that must not vary.
        if encoding.kind == "mp3" and not live and not encoding.bit_rate:
            options, bit_rate = options | _VARIABLE_MP3, 0
        track = self._container.add_stream(codec.name, encoding.sample_rate, options, layout="mono")
        self._track = cast(av.AudioStream, track)
        self._track.codec_context.bit_rate = 1000 * bit_rate

    def write(self, samples: Array) -> None:
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.pts = self._encoding.sample_rate, self._position
            self._position += len(samples)
            self._encode(frame)

    def finish(self) -> None:
        self._encode(None)
        self._container.close()
        if self._seek_error:
            raise self._seek_error

    def close(self) -> None:
        with suppress(OSError, av.FFmpegError):  # these would hide the error that stopped the work
            self._container.close()

    def _encode(self, frame: av.AudioFrame | None) -> None:
        for packet in self._track.encode(frame):
            if self._encoding.kind == "mp3":
                _give_whole_delay(packet)
            self._container.mux(packet)

    def _seek(self, offset: int, whence: int) -> int:
        """Keep an error for `finish`. On a full disk every seek fails, and PyAV prints each."""
        try:
            return self._file.seek(offset, whence)
        except OSError as error:
            self._seek_error = error
            return -1


def _give_whole_delay(packet: "av.Packet[av.AudioStream]") -> None:
    """An MP3's header tells players to skip the coder's delay, and takes it from the first packet.

    FFmpeg 9 spreads the delay over two packets at 24 kHz or less, so the speech would come late.
    """
    if packet.pts and packet.pts < 0 and packet.has_sidedata("skip_samples"):
        skip = packet.get_sidedata("skip_samples")
        skip.update((-packet.pts).to_bytes(4, "little") + bytes(skip)[4:])
        packet.set_sidedata(skip)
