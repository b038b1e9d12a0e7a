"""Performs the operators that have an effect."""

import base64

from ...analysis.fences import unfenced
from ...analysis.messages import tr
from ...analysis.text import is_web_address, quoted, trim
from ...analysis.vibe.evaluation.candidates import OperatorRequest
from ...analysis.vibe.values import UNIT_SEPARATOR, StepError, Value, as_text, items_of
from ..host import Host
from ..readers.images import is_base64_image
from ..system.credentials import without_credentials
from ..system.files import write_file
from ..system.settings import max_download_bytes
from ..system.threads import in_thread
from ..trust.approval import Approval
from .local_reads import LocalReads


async def downloaded(url: str, approval: Approval) -> str:
    approval.require(tr("download {url}", url=without_credentials(url)))
    from ..readers.web import download

    return str(await download(trim(url), max_download_bytes()))


class RuntimeOperators:
    def __init__(self, reads: LocalReads, approval: Approval, host: Host) -> None:
        self._reads = reads
        self._approval = approval
        self._host = host

    async def perform(self, request: OperatorRequest) -> Value:
        value = request.value
        match request.operator.name:
            case "fetch":
                paths = [
                    await downloaded(item, self._approval)
                    if is_web_address(item)
                    else self._reads.fetched(item)
                    for item in items_of(value)
                ]
                return paths[0] if isinstance(value, str) else tuple(paths)
            case "screenshot":
                from ..desktop.screenshot import capture_area

                return str(await capture_area())
            case "file":
                self._write(
                    request.arguments.first,
                    UNIT_SEPARATOR.join(items_of(value)),
                    request.arguments.has_suffix,
                )
            case "clipboard_text":
                await self._host.write_clipboard(unfenced(as_text(value)))
            case "clipboard_image":
                image = trim(as_text(value))
                if not is_base64_image(image):
                    raise StepError(
                        tr(
                            "`clipboard_image` needs a base64 image, not {image}. Put `text` before it.",
                            image=quoted(image, 60),
                        )
                    )
                await self._host.write_clipboard(base64.b64decode(image))
            case _:
                answer = await in_thread(lambda: self._reads.answer(request))
                assert answer is not None
                for warning in self._reads.take_warnings():
                    self._host.warn(warning)
                return answer
        return value

    def _write(self, name: str, text: str, append: bool) -> None:
        path = self._reads.directory / name
        buffer = self._host.buffer(path) if "\0" not in name else None
        if buffer is None:
            write_file(path, text, append)
        else:
            self._host.write_buffer(path, buffer + text if append else text)
