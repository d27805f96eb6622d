"""The audio formats, and the sample rates and bit rates that each can have."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from costs.common.errors import UniselError

FORMATS = ("wav", "flac", "ogg", "opus", "mp3", "aac", "pcm", "mulaw", "ulaw", "alaw")
SAMPLE_RATES = (8000, 192_000)
_COMMON_RATES = (8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_ONLY_RATES = {
    "opus": (8000, 12_000, 16_000, 24_000, 48_000),
    "mp3": _COMMON_RATES,
    "aac": _COMMON_RATES,
    **dict.fromkeys(("mulaw", "ulaw", "alaw"), (8000,)),  # the telephone's G.711, with no header
}
# In kbit/s. Each version of MPEG has its own, listed under its highest sample rate.
_MP3_BIT_RATES = {
    12_000: (8, 16, 24, 32, 40, 48, 56, 64),
    24_000: (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    48_000: (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
}
_OPUS_BIT_RATES = range(6, 257)
_LOWEST_AAC_BIT_RATE = 16
_MOST_AAC_BITS = 6  # for each sample


class Encoding(NamedTuple):
    """The format, sample rate and bit rate of an output.

    >>> Encoding.choose("opus", 22_050)
    Encoding(kind='opus', sample_rate=24000, bit_rate=None)
    >>> Encoding.choose("mp3", 24_000, bit_rate=192)
    Encoding(kind='mp3', sample_rate=32000, bit_rate=192)
    """

    kind: str  # one of `FORMATS`
    sample_rate: int
    bit_rate: int | None = None  # kbit/s; None leaves it to the coder

    @classmethod
    def choose(
        cls, kind: str, own_rate: int, wanted_rate: int | None = None, bit_rate: int | None = None
    ) -> Self:
        """With no `wanted_rate`, keep the audio's own, or take the next that the format allows."""
        if wanted_rate is not None:
            _require_sample_rate(kind, wanted_rate)
        rates = _ONLY_RATES.get(kind, (own_rate,)) if wanted_rate is None else (wanted_rate,)
        rates = tuple(rate for rate in rates if rate >= own_rate) or rates[-1:]
        if bit_rate is None:
            return cls(kind, rates[0])
        for rate in rates:
            if bit_rate in _bit_rates(kind, rate):
                return cls(kind, rate, bit_rate)
        raise _wrong_bit_rate(kind, rates[0])


def format_of(path: Path, without_suffix: str = "wav") -> str:
    return suffix_of(path, [f".{kind}" for kind in FORMATS])[1:] if path.suffix else without_suffix


def suffix_of(path: Path, allowed: Sequence[str]) -> str:
    """Return an output's suffix in lower case, or refuse it."""
    if path.suffix.lower() not in map(str.lower, allowed):
        raise UniselError(f"cannot write {path}: the name must end in {', '.join(allowed)}")
    return path.suffix.lower()


def _require_sample_rate(kind: str, rate: int) -> None:
    if (rates := _ONLY_RATES.get(kind)) and rate not in rates:
        plural = "s" if len(rates) > 1 else ""
        raise UniselError(f"{kind} has only the sample rate{plural} {', '.join(map(str, rates))}")
    if not SAMPLE_RATES[0] <= rate <= SAMPLE_RATES[1]:
        raise UniselError(f"the sample rate must be from {SAMPLE_RATES[0]} to {SAMPLE_RATES[1]}")


def _bit_rates(kind: str, sample_rate: int) -> range | tuple[int, ...]:
    if kind == "mp3":
        return next(rates for highest, rates in _MP3_BIT_RATES.items() if sample_rate <= highest)
    if kind == "aac":
        return range(_LOWEST_AAC_BIT_RATE, _MOST_AAC_BITS * sample_rate // 1000 + 1)
    return _OPUS_BIT_RATES if kind == "opus" else ()


def _wrong_bit_rate(kind: str, sample_rate: int) -> UniselError:
    if not (rates := _bit_rates(kind, sample_rate)):
        return UniselError(f"only mp3, opus and aac take a bit rate, and this is {kind}")
    listed = f"{rates[0]} to {rates[-1]}" if isinstance(rates, range) else str(rates).strip("()")
    return UniselError(f"{kind} at {sample_rate} Hz has only the bit rates {listed} (kbit/s)")
