"""The image types that a `vision` step finds in its prompt, keyed by the start of their base64 text."""

IMAGE_TYPES = {"iVBOR": "png", "/9j/": "jpeg", "R0lGOD": "gif", "UklGR": "webp"}
