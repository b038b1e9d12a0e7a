from base64 import b64decode, b64encode

import pytest
from PIL import Image

from intently.analysis.errors import IntentlyError
from intently.exec.readers.images import image_as_base64, is_base64_image
from support.pictures import described, picture


@pytest.mark.parametrize(
    ("kind", "prefix"), [("PNG", "iVBOR"), ("JPEG", "/9j/"), ("GIF", "R0lGOD"), ("WEBP", "UklGR")]
)
def test_formats_that_vision_knows_keep_their_bytes(kind, prefix):
    encoded = image_as_base64(picture(kind))
    assert encoded.startswith(prefix)
    assert b64decode(encoded) == picture(kind)
    assert is_base64_image(encoded)


@pytest.mark.parametrize(("kind", "mode"), [("BMP", "RGB"), ("TIFF", "RGB"), ("TIFF", "CMYK")])
def test_other_formats_become_png(kind, mode):
    assert described(b64decode(image_as_base64(picture(kind, mode)))) == ("PNG", (6, 4), (255, 0, 0))


@pytest.mark.parametrize("data", [b"", b"hello", picture()[:45], b"GIF89a"])
def test_what_cannot_be_decoded_is_an_error(data):
    with pytest.raises(IntentlyError, match="not an image, or the image is damaged"):
        image_as_base64(data)


def test_too_many_pixels(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 5)
    with pytest.raises(IntentlyError, match="Scale it down"):
        image_as_base64(picture())


@pytest.mark.parametrize(
    "text",
    ["", "notes.txt", "文本", "aGVsbG8=", "iVBORw0KGgoAAAAN is how", b64encode(picture()[:45]).decode()],
)
def test_other_text_is_not_an_image(text):
    assert not is_base64_image(text)


def test_a_line_end_after_an_image_is_allowed():
    assert is_base64_image(b64encode(picture()).decode() + "\n")
