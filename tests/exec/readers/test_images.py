import io
from base64 import b64decode, b64encode

import pytest
from PIL import Image

from intently.analysis.errors import IntentlyError
from intently.exec.readers.images import image_as_base64, is_base64_image, with_background
from support.pictures import described, picture


@pytest.mark.parametrize(
    ("kind", "prefix"), [("PNG", "iVBOR"), ("JPEG", "/9j/"), ("GIF", "R0lGOD"), ("WEBP", "UklGR")]
)
def test_formats_that_vision_knows_keep_their_bytes(kind, prefix):
    encoded = image_as_base64(picture(kind), print)
    assert encoded.startswith(prefix)
    assert b64decode(encoded) == picture(kind)
    assert is_base64_image(encoded)


@pytest.mark.parametrize(("kind", "mode"), [("BMP", "RGB"), ("TIFF", "RGB"), ("TIFF", "CMYK")])
def test_other_formats_become_png(kind, mode):
    assert described(b64decode(image_as_base64(picture(kind, mode), print))) == ("PNG", (6, 4), (255, 0, 0))


@pytest.mark.parametrize("data", [b"", b"hello", picture()[:45], b"GIF89a"])
def test_what_cannot_be_decoded_is_an_error(data):
    with pytest.raises(IntentlyError, match="not an image, or the image is damaged"):
        image_as_base64(data, print)


def test_too_many_pixels(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 5)
    with pytest.raises(IntentlyError, match="Scale it down"):
        image_as_base64(picture(), print)


@pytest.mark.parametrize(
    "text",
    ["", "notes.txt", "文本", "aGVsbG8=", "iVBORw0KGgoAAAAN is how", b64encode(picture()[:45]).decode()],
)
def test_other_text_is_not_an_image(text):
    assert not is_base64_image(text)


def test_a_line_end_after_an_image_is_allowed():
    assert is_base64_image(b64encode(picture()).decode() + "\n")


def saved(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.parametrize(
    ("kind", "sent"), [("JPEG", "JPEG"), ("WEBP", "PNG"), ("PNG", "PNG"), ("TIFF", "PNG")]
)
def test_a_photo_is_turned_upright(kind, sent):
    photo, exif = Image.new("RGB", (32, 16), "white"), Image.Exif()
    photo.paste("black", (0, 0, 16, 16))
    exif[0x0112] = 6
    result = Image.open(io.BytesIO(b64decode(image_as_base64(saved(photo, kind, exif=exif), print))))
    assert (result.format, result.size, result.getexif().get(0x0112)) == (sent, (16, 32), None)
    assert result.convert("L").getpixel((8, 4)) < 50 < 200 < result.convert("L").getpixel((8, 28))


def test_further_pages_of_a_tiff_get_a_warning():
    page, warnings = Image.new("L", (4, 4)), []
    image_as_base64(saved(page, "TIFF", save_all=True, append_images=[page]), warnings.append)
    assert ["first page" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 0)])
def test_a_drawing_of_one_colour_gets_a_background(ink, ground):
    drawing = Image.new("RGBA", (2, 1), (ink, ink, ink, 0))
    drawing.putpixel((0, 0), (ink, ink, ink, 255))
    sent = Image.open(io.BytesIO(b64decode(with_background(b64encode(saved(drawing, "PNG")).decode()))))
    assert list(sent.convert("L").tobytes()) == [ink, ground]


@pytest.mark.parametrize("encoded", [b64encode(picture()).decode(), "iVBORbroken"])
def test_other_images_are_sent_as_they_are(encoded):
    assert with_background(encoded) == encoded
