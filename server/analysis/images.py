"""The image types that a `vision` step finds in its prompt, keyed by the start of their base64 text."""

IMAGE_TYPES = {"iVBOR": "png", "/9j/": "jpeg", "R0lGOD": "gif", "UklGR": "webp"}


def image_type(image: str) -> str:
    """Returns the type of a base64 image, as it follows `image/` in a media type."""
    return next((kind for start, kind in IMAGE_TYPES.items() if image.startswith(start)), "png")
