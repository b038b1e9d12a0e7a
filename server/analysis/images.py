"""The images that a `vision` step finds in its prompt, by how their base64 starts."""

IMAGE_TYPES = {"iVBOR": "png", "/9j/": "jpeg", "R0lGOD": "gif", "UklGR": "webp"}
