"""Pictures as players want them: JPEG or PNG, and of a modest size."""

import io
import warnings
from typing import NamedTuple

from PIL import Image

from costs.common.errors import UniselError

MOST_BYTES = 50 * 2**20
_CODECS = {"JPEG": "mjpeg", "PNG": "png"}
_KINDS = ("JPEG", "PNG", "GIF", "WEBP")
_LARGEST_KEPT = 2**20  # bytes, since every MP3 has a copy
_LONGEST_SIDE = 2400  # pixels


class Cover(NamedTuple):
    data: bytes  # JPEG or PNG
    codec: str  # as FFmpeg names it
    size: tuple[int, int]


def as_cover(data: bytes, name: str) -> Cover:
    """Return a picture as it is if it will do, or else made into a JPEG."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=_KINDS)
        picture.load()
    except Image.DecompressionBombWarning, Image.DecompressionBombError:
        raise UniselError(f"the cover {name} has too many pixels") from None
    except OSError, ValueError, SyntaxError:
        raise UniselError(f"the cover {name} is not a whole JPEG, PNG, GIF or WebP") from None
    if picture.format in _CODECS and len(data) <= _LARGEST_KEPT:
        return Cover(data, _CODECS[picture.format], picture.size)
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    paper = Image.new("RGBA", picture.size, "white")  # for whatever is transparent
    flat = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return Cover(jpeg.getvalue(), _CODECS["JPEG"], flat.size)
