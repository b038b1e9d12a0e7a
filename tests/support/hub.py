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
        files = list(folder.iterdir())
        listing = {"id": model, "sha": _REVISION, "siblings": [{"rfilename": file.name} for file in files]}
        self.serve(f"/api/models/{model}", json.dumps(listing).encode())
        for file in files:
            body = file.read_bytes()
            headers = {
                "Content-Length": len(body),
                "ETag": f'"{hashlib.sha256(body).hexdigest()}"',
                "X-Repo-Commit": _REVISION,
            }
            hang = stall_on_weights and file.suffix == ".safetensors"
            self.serve(f"/{model}/resolve/{_REVISION}/{file.name}", b"" if hang else body, headers, hang=hang)

    def refuse(self, model: str, status: int | None) -> None:
        headers = {"X-Error-Code": "RepoNotFound" if status == 404 else ""}
        self.serve(f"/api/models/{model}", b"", headers, status)
