"""A stand-in for Hugging Face on loopback."""

import hashlib
import json
from pathlib import Path

import pytest

from support.web_site import WebSite

_REVISION = "0" * 40


class Hub(WebSite):
    def __init__(self, monkeypatch: pytest.MonkeyPatch) -> None:
        super().__init__()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{self.server_port}")

    def publish(self, model: str, folder: Path, stall_on_weights: bool = False) -> None:
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
        siblings = [{"rfilename": name, "size": file.stat().st_size} for name, file in files.items()]
        listing = {"id": model, "sha": _REVISION, "siblings": siblings}
        self.answer_listing(model, json.dumps(listing).encode())
        for name, file in files.items():
            body = file.read_bytes()
            headers = {
                "Content-Length": len(body),
                "ETag": f'"{hashlib.sha256(body).hexdigest()}"',
                "X-Repo-Commit": _REVISION,
            }
            hang = stall_on_weights and file.suffix in (".safetensors", ".gguf")
            self.serve(f"/{model}/resolve/{_REVISION}/{name}", b"" if hang else body, headers, hang=hang)

    def answer_listing(self, model: str, body: bytes, headers=None, status: int | None = 200) -> None:
        self.serve(f"/api/models/{model}?blobs=true", body, headers, status)

    def refuse(self, model: str, status: int | None) -> None:
        headers = {"X-Error-Code": "RepoNotFound" if status == 404 else ""}
        self.answer_listing(model, b"", headers, status)
