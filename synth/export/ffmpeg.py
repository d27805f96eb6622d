"""The compressed formats that FFmpeg writes, through PyAV. It is slow to import.

The settings are chosen for sound and size, which benchmarks/coders.py measures. Despite their
names, LAME's quick level 7 and AAC's "fast" search measure as well on speech as the slower ones.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
_FEW_AAC_KILOBITS = 48  # below this, FFmpeg 8's quick search spends a quarter more than it is given
# A stream holds back less audio than the pause after a sentence, so the last word is not delayed.
# It also has no header that would need filling in later.
_STREAM_OPTIONS = {"flush_packets": "1", "metadata_header_padding": "0"}
_STREAM_OPTIONS_BY_CONTAINER = {
    "ogg": {"page_duration": "60000"},  # microseconds
    "mp3": {"write_xing": "0", "id3v2_version": "0"},
}


def code_compressed(
    file: IO[bytes], pieces: Iterable[Array], encoding: Encoding, *, live: bool
) -> Iterator[None]:
    """If `live`, this never goes back to mend a header."""
    kind, options, seek_errors = _CODECS[encoding.kind].container, {}, []
    if live:
        options = _STREAM_OPTIONS | _STREAM_OPTIONS_BY_CONTAINER.get(kind, {})

    def seek(offset: int, whence: int) -> int:
        try:
            return file.seek(offset, whence)
        except OSError as error:  # on a full disk every seek fails, and PyAV would print each
            seek_errors.append(error)
            return -1

    seeking = {} if live else {"seek": seek, "tell": file.tell}
    writer = cast(IO[bytes], SimpleNamespace(write=file.write, **seeking))
    with new_container(writer, kind, options) as container:
        track, position = _add_track(container, encoding, live=live), 0
        for samples in filter(len, pieces):
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.pts = encoding.sample_rate, position
            position += len(samples)
            _encode(frame, track, container)
            yield
        _encode(None, track, container)
    if seek_errors:
        raise seek_errors[-1]


@contextmanager
def new_container(
    file: str | IO[bytes], kind: str, options: dict[str, str]
) -> Iterator[OutputContainer]:
    options = options | {"fflags": "+bitexact"}  # the same speech gives the same bytes
    container = av.open(file, "w", kind, container_options=options)
    try:
        yield container
    except BaseException:
        with suppress(OSError, av.FFmpegError):  # which would hide the first error
            container.close()
        raise
    container.close()


def _add_track(container: OutputContainer, encoding: Encoding, *, live: bool) -> av.AudioStream:
    codec = _CODECS[encoding.kind]
    options, bit_rate = codec.options, encoding.bit_rate or codec.bit_rate
    # A live MP3 has no header, so players guess its length from a bit rate that must not vary.
    if encoding.kind == "mp3" and not live and not encoding.bit_rate:
        options, bit_rate = options | _VARIABLE_MP3, 0
    elif encoding.kind == "aac" and bit_rate < _FEW_AAC_KILOBITS:
        options = options | {"aac_coder": "twoloop"}
    track = container.add_stream(codec.name, encoding.sample_rate, options, layout="mono")
    assert isinstance(track, av.AudioStream)
    track.codec_context.bit_rate = 1000 * bit_rate
    return track


def _encode(frame: av.AudioFrame | None, track: av.AudioStream, container: OutputContainer) -> None:
    for packet in track.encode(frame):
        if container.format.name == "mp3":
            _give_whole_delay(packet)
        container.mux(packet)


def _give_whole_delay(packet: av.Packet[av.AudioStream]) -> None:
    """An MP3's header tells players to skip the coder's delay, and takes it from the first packet.

    FFmpeg 9 spreads the delay over two packets at 24 kHz or less, so the speech would come late.
    """
    if packet.pts and packet.pts < 0 and packet.has_sidedata("skip_samples"):
        skip = packet.get_sidedata("skip_samples")
        skip.update((-packet.pts).to_bytes(4, "little") + bytes(skip)[4:])
        packet.set_sidedata(skip)
