"""The clipboard of macOS and Windows, where the system keeps what was copied."""

from collections.abc import Callable
from typing import TypeVar

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..readers.images import as_png, decode_image

T = TypeVar("T")


class NativeClipboard:
    def read_text(self) -> str:
        import copykitten

        return _pasted(copykitten.paste) or ""

    def read_files(self) -> list[str]:
        import copykitten

        return [str(path) for path in _pasted(copykitten.paste_paths) or ()]

    def read_png(self) -> bytes | None:
        import copykitten
        from PIL import Image

        pasted = _pasted(copykitten.paste_image)
        if pasted is None:
            return None
        pixels, width, height = pasted
        return as_png(Image.frombytes("RGBA", (width, height), pixels))

    def write_text(self, text: str) -> None:
        import copykitten

        _copy(lambda: copykitten.copy(text))

    def write_png(self, png: bytes) -> None:
        import copykitten

        image = decode_image(png).convert("RGBA")
        _copy(lambda: copykitten.copy_image(image.tobytes(), image.width, image.height))


def _pasted(paste: Callable[[], T]) -> T | None:
    from copykitten import CopykittenError

    try:
        return paste()
    except CopykittenError:
        return None


def _copy(copy: Callable[[], None]) -> None:
    from copykitten import CopykittenError

    try:
        copy()
    except CopykittenError as error:
        raise IntentlyError(
            tr("Could not copy to the clipboard ({error}). Try again.", error=error)
        ) from None
