"""The compressed formats that FFmpeg writes, through PyAV. It is slow to import.

The settings are chosen for sound and size, which benchmarks/coders.py measures. Despite their
names, LAME's quick level 7 and AAC's "fast" search measure as well on speech as the slower ones.
"""

from contextlib import suppress
from types import SimpleNamespace
from typing import IO, NamedTuple, cast

import av
from av.container import OutputContainer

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
    # PNS lets each decoder make up its own noise, so a book's peaks could not be checked.
    "aac": _Codec("adts", "aac", {"aac_coder": "fast", "aac_pns": "0"}, 64),
    "flac": _Codec("flac", "flac", {"frame_size": "1024"}),  # LiveKit drops the first frame
    "mulaw": _Codec("mulaw", "pcm_mulaw", {}),
    "ulaw": _Codec("mulaw", "pcm_mulaw", {}),
    "alaw": _Codec("alaw", "pcm_alaw", {}),
}
_VARIABLE_MP3 = {"flags": "+qscale", "global_quality": str(3 * 118)}  # LAME's -V 3
_FILE_OPTIONS = {"fflags": "+bitexact"}  # the same speech gives the same bytes
# Hold back less than the pause that ends a sentence, and write no header that must be mended.
_STREAM_OPTIONS = {"flush_packets": "1", "metadata_header_padding": "0"}
_STREAM_OPTIONS_BY_CONTAINER = {
    "ogg": {"page_duration": "60000"},  # microseconds
    "mp3": {"write_xing": "0", "id3v2_version": "0"},
}


class Track:
    """Speech as one stream of a container, which may also hold tags, chapters and a cover.

    An MP3 has a constant bit rate, unless none is asked for and `variable` allows otherwise.
    """

    def __init__(
        self, container: OutputContainer, encoding: Encoding, *, variable: bool = False
    ) -> None:
        codec = _CODECS[encoding.kind]
        options, bit_rate = codec.options, encoding.bit_rate or codec.bit_rate
        if encoding.kind == "mp3" and variable and not encoding.bit_rate:
            options, bit_rate = options | _VARIABLE_MP3, 0
        stream = container.add_stream(codec.name, encoding.sample_rate, options, layout="mono")
        self.stream = cast(av.AudioStream, stream)
        self.stream.codec_context.bit_rate = 1000 * bit_rate
        self._container, self._position = container, 0
        self._is_mp3 = encoding.kind == "mp3"

    def write(self, samples: Array) -> None:
        """Add int16 samples, at the encoding's sample rate."""
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.pts = self.stream.codec_context.sample_rate, self._position
            self._position += len(samples)
            self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.AudioFrame | None) -> None:
        for packet in self.stream.encode(frame):
            if self._is_mp3:
                _give_whole_delay(packet)
            self._container.mux(packet)


def _give_whole_delay(packet: "av.Packet[av.AudioStream]") -> None:
    """An MP3's header tells players to skip the coder's delay, and takes it from the first packet.

    FFmpeg 9 spreads the delay over two packets at 24 kHz or less, so the speech would come late.
    """
    if packet.pts and packet.pts < 0 and packet.has_sidedata("skip_samples"):
        skip = packet.get_sidedata("skip_samples")
        skip.update((-packet.pts).to_bytes(4, "little") + bytes(skip)[4:])
        packet.set_sidedata(skip)


class FFmpegCoder:
    """Writes a file that holds only speech. If `live`, it never goes back to mend a header."""

    def __init__(self, file: IO[bytes], encoding: Encoding, *, live: bool) -> None:
        self._file = file
        self._seek_error: OSError | None = None
        seeking = {} if live else {"seek": self._seek, "tell": file.tell}
        container, options = _CODECS[encoding.kind].container, _FILE_OPTIONS
        if live:
            options = options | _STREAM_OPTIONS | _STREAM_OPTIONS_BY_CONTAINER.get(container, {})
        writer = cast(IO[bytes], SimpleNamespace(write=file.write, **seeking))
        self._container = av.open(writer, "w", container, container_options=options)
        # Players guess the length of an MP3 with no header from its first bit rate.
        self._track = Track(self._container, encoding, variable=not live)

    def write(self, samples: Array) -> None:
        self._track.write(samples)

    def finish(self) -> None:
        self._track.finish()
        self._container.close()
        if self._seek_error:
            raise self._seek_error

    def close(self) -> None:
        with suppress(OSError, av.FFmpegError):  # the fault that cut the work short is the news
            self._container.close()

    def _seek(self, offset: int, whence: int) -> int:
        """On a full disk every seek fails too, and PyAV would print all the errors but one."""
        try:
            return self._file.seek(offset, whence)
        except OSError as error:
            self._seek_error = error
            return -1
