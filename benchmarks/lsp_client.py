"""A minimal LSP client, whose own time hardly affects a measurement."""

import json
import subprocess
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

import psutil

Message = dict[str, Any]
CAPABILITIES = {
    "workspace": {"configuration": True},
    "textDocument": {
        "publishDiagnostics": {},
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
    },
}


class Client:
    def __init__(
        self, command: list[str], root: Path, environment: dict[str, str], settings: Message
    ) -> None:
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._settings = settings
        self._numbers, self._versions = count(1), count(1)
        self._messages: SimpleQueue[Message] = SimpleQueue()
        self.uri = self.text = ""
        self._published: list[Message] | None = None
        """The diagnostics of the last opened file, if any have come since its last change."""
        Thread(target=self._read, daemon=True).start()
        self.request(
            "initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": CAPABILITIES}
        )
        self.notify("initialized", {})

    def _read(self) -> None:
        stream = self._process.stdout
        assert stream
        while line := stream.readline():
            size = int(line.partition(b":")[2])
            while stream.readline().strip():
                pass
            self._messages.put(json.loads(stream.read(size)))

    def _send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self._process.stdin
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _until(self, is_wanted: Callable[[Message], bool]) -> Message:
        while True:
            message = self._messages.get(timeout=120)
            if (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == self.uri
            ):
                self._published = message["params"]["diagnostics"]
            if "method" in message and "id" in message:
                items = message["params"]["items"] if message["method"] == "workspace/configuration" else None
                result = items and [self._settings.get(item.get("section"), {}) for item in items]
                is_edit = message["method"] == "workspace/applyEdit"
                self._send({"id": message["id"], "result": {"applied": True} if is_edit else result})
            if is_wanted(message):
                return message

    def wait_for(self, method: str) -> None:
        self._until(lambda message: message.get("method") == method)

    def notify(self, method: str, params: Message) -> None:
        self._send({"method": method, "params": params})

    def send_request(self, method: str, params: Message) -> int:
        """Returns the request's id, and does not wait for its reply."""
        self._send({"id": (number := next(self._numbers)), "method": method, "params": params})
        return number

    def request(self, method: str, params: Message) -> Any:
        number = self.send_request(method, params)
        return self._until(lambda message: message.get("id") == number and "method" not in message)["result"]

    @property
    def has_diagnostics(self) -> bool:
        return self._published is not None

    def diagnostics(self, are_wanted: Callable[[list[Message]], bool] = lambda _: True) -> None:
        while self._published is None or not are_wanted(self._published):
            self._until(lambda _: True)

    def open(self, path: Path) -> None:
        self.uri, self.text = path.as_uri(), path.read_text(encoding="utf-8")
        self._published = None
        language = path.suffix.lstrip(".")
        document = {
            "uri": self.uri,
            "languageId": language,
            "version": next(self._versions),
            "text": self.text,
        }
        self.notify("textDocument/didOpen", {"textDocument": document})

    def position(self, offset: int) -> Message:
        """The texts are ASCII."""
        return {
            "line": self.text.count("\n", 0, offset),
            "character": offset - self.text.rfind("\n", 0, offset) - 1,
        }

    def type(self, offset: int, text: str, removed: int = 0) -> None:
        range_ = {"start": self.position(offset), "end": self.position(offset + removed)}
        self._published = None
        self.text = self.text[:offset] + text + self.text[offset + removed :]
        document = {"uri": self.uri, "version": next(self._versions)}
        self.notify(
            "textDocument/didChange",
            {"textDocument": document, "contentChanges": [{"range": range_, "text": text}]},
        )

    def ask_at(self, method: str, offset: int) -> Any:
        return self.request(
            f"textDocument/{method}", {"textDocument": {"uri": self.uri}, "position": self.position(offset)}
        )

    @property
    def children(self) -> set[int]:
        return {child.pid for child in psutil.Process(self._process.pid).children()}

    @property
    def megabytes(self) -> float:
        return psutil.Process(self._process.pid).memory_info().rss / 1e6

    @property
    def peak_megabytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self._process.pid}/status").read_text(encoding="utf-8")
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
