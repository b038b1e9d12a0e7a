"""Images as the base64 text that pipelines pass around."""

from __future__ import annotations

import base64
import io
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ...analysis.errors import IntentlyError
from ...analysis.images import IMAGE_TYPES
from ...analysis.messages import tr

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow's other decoders are rarely needed, and the one for EPS starts Ghostscript.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "AVIF")
_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|\0\0\x01\0|....ftypavi[fs]",
    re.DOTALL,
)
_ORIENTATION = 0x0112
_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")


def has_image_signature(data: bytes) -> bool:
    return _SIGNATURE.match(data) is not None


def is_base64_image(text: str) -> bool:
    text = text.strip()
    try:
        if not has_image_signature(base64.b64decode(text[:16], validate=True)):
            return False
        decode_image(base64.b64decode(text, validate=True))
    except (ValueError, IntentlyError):
        return False
    return True


def image_as_base64(data: bytes, warn: Callable[[str], None]) -> str:
    """Encodes an image as base64, upright. A format that `vision` does not know is converted to PNG."""
    image = decode_image(data)
    if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
        warn(tr("Only its first page is read. Save each page as an image of its own."))
    encoded = base64.b64encode(data).decode()
    if encoded.startswith(tuple(IMAGE_TYPES)) and not _is_turned(image):
        return encoded
    if encoded.startswith("/9j/"):
        # As PNG, a photo would be several times as large.
        _upright(image).save(photo := io.BytesIO(), "JPEG", quality=95)
        return base64.b64encode(photo.getvalue()).decode()
    return base64.b64encode(as_png(image)).decode()


def with_background(encoded: str) -> str:
    """Servers drop transparency. That erases a drawing of one colour, so such an image gets a background."""
    from PIL import Image

    if encoded.startswith("/9j/") or not is_base64_image(encoded):
        return encoded
    image = decode_image(base64.b64decode(encoded.strip())).convert("RGBA")
    colours = image.convert("RGB").getcolors(1)
    if not colours or image.getchannel("A").getcolors(1):
        return encoded
    is_light = image.convert("L").tobytes()[0] > 127
    background = Image.new("RGBA", image.size, "black" if is_light else "white")
    return base64.b64encode(as_png(Image.alpha_composite(background, image).convert("RGB"))).decode()


def _is_turned(image: Image) -> bool:
    """A camera stores the pixels as its sensor saw them, and notes in EXIF how to turn them."""
    with warnings.catch_warnings(action="ignore"), suppress(OSError, ValueError, SyntaxError):
        return image.getexif().get(_ORIENTATION) in range(2, 9)
    return False


def _upright(image: Image) -> Image:
    from PIL import ImageOps

    return ImageOps.exif_transpose(image) if _is_turned(image) else image


def decode_image(data: bytes) -> Image:
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        image.load()
    except Image.DecompressionBombError:
        raise IntentlyError(tr("The image has too many pixels to decode safely. Scale it down.")) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise IntentlyError(
            tr(
                "The data is not an image, or the image is damaged. Use one of {formats}.",
                formats=", ".join(_FORMATS),
            )
        ) from None
    return image


def as_png(image: Image) -> bytes:
    png, image = io.BytesIO(), _upright(image)
    (image if image.mode in _PNG_MODES else image.convert("RGBA")).save(png, "PNG")
    return png.getvalue()
