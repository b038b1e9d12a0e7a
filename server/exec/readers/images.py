"""Images as the base64 text that pipelines pass around."""

from __future__ import annotations

import base64
import io
import re
from typing import TYPE_CHECKING

from ...analysis.errors import IntentlyError
from ...analysis.images import IMAGE_TYPES

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow's other decoders are rarely needed, and the one for EPS starts Ghostscript.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "AVIF")
_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|\0\0\x01\0|....ftypavi[fs]",
    re.DOTALL,
)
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


def image_as_base64(data: bytes) -> str:
    """Encodes an image as base64. If `vision` does not know its format, it is first converted to PNG."""
    image = decode_image(data)
    encoded = base64.b64encode(data).decode()
    return encoded if encoded.startswith(tuple(IMAGE_TYPES)) else base64.b64encode(as_png(image)).decode()


def decode_image(data: bytes) -> Image:
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        image.load()
    except Image.DecompressionBombError:
        raise IntentlyError("The image has too many pixels to decode safely. Scale it down.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise IntentlyError(
            f"The data is not an image, or the image is damaged. Use one of {', '.join(_FORMATS)}."
        ) from None
    return image


def as_png(image: Image) -> bytes:
    png = io.BytesIO()
    (image if image.mode in _PNG_MODES else image.convert("RGBA")).save(png, "PNG")
    return png.getvalue()
