"""Reading the audio files that people have, through PyAV, which bundles FFmpeg.

PyAV is large, so it is imported only when a file is read.
"""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soundfile
import soxr

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError, is_system_fault

if TYPE_CHECKING:
    from av import AudioStream
    from av.container import InputContainer

#: Where a recording is there in several formats, the earlier is used.
AUDIO_SUFFIXES = tuple(
    ".wav .flac .aiff .aif .aifc .caf .ogg .oga .opus .mp3 .m4a .m4b .aac .wma .webm .mp4".split()
)
OPUS_RATES = (8000, 12_000, 16_000, 24_000, 48_000)
# FFmpeg picks a format by a file's content, and some formats, such as playlists, make it open other
# files or addresses. So only these are allowed, which never do.
_CONTAINERS = "wav,w64,flac,aiff,caf,au,nistsphere,ogg,mp3,mov,aac,asf,matroska"
_SLACK_SECONDS = 0.1  # between a header's length and the audio's, since coders pad
_OPEN_WAV_BYTES = 0x7FFF0000  # a WAV written to a pipe claims this much or more
_MOST_STRAY_FRAMES = 10
_INVERTED = -0.5  # the correlation below which a channel is taken to be upside down


def read_audio(path: Path, *, longest: float = math.inf) -> tuple[Array, int]:
    """Return a file's samples, as (samples,) float32 from -1 to 1, and its sample rate in Hz.

    Channels are mixed into one. A file that is truncated, damaged or longer than `longest`
    seconds raises `UniselError`.

    >>> soundfile.write("stereo.flac", np.full((8000, 2), 0.25), 16_000)
    >>> audio, sample_rate = read_audio(Path("stereo.flac"))
    >>> audio.shape, float(audio[0]), sample_rate
    ((8000,), 0.25, 16000)
    """
    seconds_of(path, longest=longest)  # refuses a truncated or long file before the slow decoding
    with _opened(path) as (container, stream):
        decoded_rate, recorded_rate = stream.codec_context.sample_rate, _recorded_rate(stream)
        blocks, length = [], 0
        for block in _decoded(path, container, stream):
            blocks.append(block)
            length += len(block)
            _require_short(path, length / decoded_rate, longest)  # in case the packets lied
    signs = _channel_signs(blocks)
    mono = np.concatenate([np.zeros(0, np.float32), *(_mixed(block, signs) for block in blocks)])
    return resample(mono, decoded_rate, recorded_rate), recorded_rate


def stream_audio(path: Path) -> Iterator[Array]:
    """Yield what `read_audio` would return in short blocks, so that memory stays flat."""
    with _opened(path) as (container, stream):
        signs = _channel_signs(_decoded(path, container, stream))
    with _opened(path) as (container, stream):
        blocks = (_mixed(block, signs) for block in _decoded(path, container, stream))
        decoded_rate, recorded_rate = stream.codec_context.sample_rate, _recorded_rate(stream)
        if decoded_rate == recorded_rate:
            yield from blocks
        else:
            resampler = soxr.ResampleStream(decoded_rate, recorded_rate, 1)
            yield from map(resampler.resample_chunk, blocks)
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def seconds_of(path: Path, *, longest: float = math.inf) -> float:
    """Return a file's length without decoding it. Refuse it as `read_audio` would."""
    with _opened(path) as (container, stream):
        return _checked_seconds(path, container, stream, longest)


def sample_rate_of(path: Path) -> int:
    """Return the rate that `read_audio` would, from the file's start alone."""
    with _opened(path) as (_, stream):
        return _recorded_rate(stream)


def open_container(path: Path) -> InputContainer:
    """Open a local file of sound with PyAV, whatever bytes its tags hold."""
    import av

    limits = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    # "file:" keeps a name with a colon from being taken for an address.
    return av.open(f"file:{path}", "r", container_options=limits)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, AudioStream]]:
    """Yield a file and its first audio stream, and turn FFmpeg's errors into messages."""
    import av

    try:
        if not path.stat().st_size:
            raise UniselError(f"{path.name} is {'empty' if path.is_file() else 'not a file'}")
        with open_container(path) as file:
            streams = [
                s for s in file.streams.audio if s.codec_context and s.codec_context.sample_rate
            ]
            if not streams:
                raise UniselError(f"{path.name} cannot be read as audio: it holds no sound")
            yield file, streams[0]
    except OSError as error:
        kind = SystemFault if is_system_fault(error) else UniselError
        raise kind(f"{path.name} cannot be read as audio: {error.strerror}") from None
    except av.FFmpegError:
        raise UniselError(
            f"{path.name} cannot be read as audio: it is truncated, damaged or of another kind"
        ) from None


def _checked_seconds(
    path: Path, container: InputContainer, stream: AudioStream, longest: float
) -> float:
    """Add up the lengths of the packets, and refuse a file whose header promises more."""
    seconds = audio_end = any_end = 0.0
    first_byte, cut_packet = None, False
    for packet in container.demux():
        if packet.pts is None or packet.time_base is None:
            continue
        tick, ticks = float(packet.time_base), packet.duration or 0
        any_end = max(any_end, (packet.pts + ticks) * tick)
        if packet.stream_index == stream.index:
            first_byte = packet.pos if first_byte is None else first_byte
            audio_end = max(audio_end, (packet.pts + ticks) * tick)
            seconds += ticks * tick
            cut_packet = packet.is_corrupt
            _require_short(path, seconds, longest)

    if stream.duration and stream.time_base:
        stated, found = float(stream.duration * stream.time_base), audio_end
    else:  # WebM gives only the length of its longest stream, in microseconds
        stated, found = (container.duration or 0) / 1e6, any_end
    truncated = cut_packet or stated - found > _SLACK_SECONDS
    if container.format.name in ("mp3", "aac"):
        # Without a header, FFmpeg guesses the length from the bit rate and the bytes that are
        # there. So only a length that needs more bytes than that was really stated.
        needed = (stated - _SLACK_SECONDS) * (stream.codec_context.bit_rate or 0) / 8
        truncated = truncated and needed > path.stat().st_size - (first_byte or 0)
    elif container.format.name in ("wav", "ogg"):
        truncated = _lacks_its_end(path)
    if truncated:
        raise UniselError(f"{path.name} is truncated")
    return seconds


def _lacks_its_end(path: Path) -> bool:
    """Is a WAV or Ogg file cut short? FFmpeg does not notice, but libsndfile's log says so."""
    with (
        suppress(soundfile.LibsndfileError),
        path.open("rb") as file,
        soundfile.SoundFile(file.fileno(), closefd=False) as sound,
    ):
        if short := re.search(r"(?m)^data : (\d+) \(should be", sound.extra_info):
            return int(short[1]) < _OPEN_WAV_BYTES
        return bool(
            re.search("lacks an end-of-stream|not match value from 'ds64'", sound.extra_info)
        )
    return False


def _require_short(path: Path, seconds: float, longest: float) -> None:
    if seconds > longest + _SLACK_SECONDS:
        raise UniselError(f"{path.name} is longer than {longest} s: split it up")


def _decoded(path: Path, container: InputContainer, stream: AudioStream) -> Iterator[Array]:
    """Yield the audio as (samples, channels) blocks of float32."""
    import av

    # An MP3's tags may come as packets of sound. Most fail to decode, and a few give stray frames.
    ignored_errors = [av.InvalidDataError] if container.format.name == "mp3" else []
    as_floats = av.AudioResampler("flt")
    sample_rate, channels = stream.codec_context.sample_rate, stream.codec_context.channels
    strays = 0
    for packet in container.demux(stream):
        with suppress(*ignored_errors):
            for frame in stream.decode(packet):
                if (frame.sample_rate, frame.layout.nb_channels) == (sample_rate, channels):
                    for block in as_floats.resample(frame):
                        if not np.isfinite(samples := block.to_ndarray()).all():
                            raise UniselError(f"{path.name} has samples that are not numbers")
                        yield samples.reshape(-1, channels)
                elif not ignored_errors or (strays := strays + 1) > _MOST_STRAY_FRAMES:
                    raise UniselError(
                        f"{path.name} changes its sample rate or channels midway: save it as WAV"
                    )


def _recorded_rate(stream: AudioStream) -> int:
    """FFmpeg decodes all Opus at 48 kHz. The rate that it was recorded at is in its header."""
    header = stream.codec_context.extradata or b""
    if header.startswith(b"OpusHead") and (rate := int.from_bytes(header[12:16], "little")):
        return min((r for r in OPUS_RATES if r >= rate), default=OPUS_RATES[-1])
    return stream.codec_context.sample_rate


def _channel_signs(blocks: Iterable[Array]) -> Array:
    """Give -1 to a channel that is upside down, as a miswired cable makes it, and 1 to the others.

    Unless it is turned over, it cancels the others and leaves silence.
    """
    covariances = np.zeros((1, 1))
    for block in filter(len, blocks):
        if block.shape[1] == 1:
            break
        centred = block - block.mean(axis=0, dtype=float)
        covariances = covariances + centred.T @ centred
    powers = covariances.diagonal()
    loudest = powers.argmax()
    inverted = covariances[loudest] < _INVERTED * np.sqrt(powers * powers[loudest])
    return np.where(inverted, -1, 1).astype(np.float32)


def _mixed(block: Array, signs: Array) -> Array:
    return block[:, 0] if block.shape[1] == 1 else (block * signs).mean(axis=1)
