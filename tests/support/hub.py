"""A stand-in for Hugging Face on loopback."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

_REVISION = "0" * 40


@dataclass
class Hub:
    """Publishes a folder under any name, or answers a status. With neither, it hangs up."""

    folder: Path | None = None
    status: int | None = None
    stalls_on_weights: bool = False
    paths: list[str] = field(default_factory=list)

    @contextmanager
    def serving(self, monkeypatch: pytest.MonkeyPatch) -> Iterator["Hub"]:
        with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
            server.hub = self
            monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
            threading.Thread(target=server.serve_forever).start()
            try:
                yield self
            finally:
                server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        hub = self.server.hub
        hub.paths.append(self.path)
        if hub.folder:
            self._publish(hub)
        elif hub.status:
            self.send_response(hub.status)
            self.send_header("X-Error-Code", "RepoNotFound" if hub.status == 404 else "")
            self.end_headers()

    do_HEAD = do_GET

    def _publish(self, hub: Hub) -> None:
        name = self.path.rpartition("/")[2]
        if self.path.startswith("/api/models/"):
            files = [{"rfilename": file.name} for file in hub.folder.iterdir()]
            body = json.dumps({"id": name, "sha": _REVISION, "siblings": files}).encode()
        elif (hub.folder / name).is_file():
            body = (hub.folder / name).read_bytes()
        else:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", _REVISION)
        self.end_headers()
        if self.command == "HEAD":
            return
        if hub.stalls_on_weights and name.endswith(".safetensors"):
            self.rfile.read()
        else:
            self.wfile.write(body)
