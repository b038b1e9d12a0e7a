"""The values of the `system_*` tags."""

import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from ...analysis.vibe.tags import CODE_EXTENSIONS, SHELL_EXTENSIONS, TAGS
from ..system.language import system_locale


def _language() -> str:
    name = system_locale() if sys.platform == "win32" else os.environ.get("LANG", "")
    language = re.split(r"[._]", name)[0]
    return "en" if language in ("", "C", "POSIX") else language


def _available_memory() -> str:
    import psutil

    return str(psutil.virtual_memory().available)


def _standard_folder(kind: str) -> Callable[[], str]:
    def folder() -> str:
        import platformdirs

        return str(getattr(platformdirs, f"user_{kind}_dir")())

    return folder


def _temporary_folder() -> str:
    # `tempfile.gettempdir` writes a probe file, which a hover must not.
    if sys.platform == "win32":
        return os.environ.get("TMP") or os.environ.get("TEMP") or str(Path.home())
    return os.environ.get("TMPDIR") or "/tmp"


_VALUES: dict[str, Callable[[], str]] = {
    "system_os": lambda: {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform),
    "system_arch": lambda: {"arm64": "aarch64", "amd64": "x86_64"}.get(
        platform.machine().lower(), platform.machine()
    ),
    "system_hostname": platform.node,
    "system_user": lambda: os.environ.get("USERNAME" if sys.platform == "win32" else "USER", ""),
    "system_uid": lambda: str(os.getuid()) if hasattr(os, "getuid") else "",
    "system_pid": lambda: str(os.getpid()),
    "system_shell": lambda: Path(os.environ.get("SHELL", "")).name,
    "system_language": _language,
    "system_date": lambda: time.strftime("%Y-%m-%d"),
    "system_time": lambda: time.strftime("%H:%M:%S"),
    "system_datetime": lambda: time.strftime("%Y-%m-%dT%H:%M:%S"),
    "system_timestamp": lambda: str(int(time.time())),
    "system_cpu_cores": lambda: str(os.cpu_count() or ""),
    "system_mem_available": _available_memory,
    "system_dir_home": lambda: str(Path.home()),
    "system_dir_temp": _temporary_folder,
    "system_dir_config": _standard_folder("config"),
    "system_dir_data": _standard_folder("data"),
    "system_dir_cache": _standard_folder("cache"),
    "system_dir_download": _standard_folder("downloads"),
    "system_code_langs": lambda: "\n".join(CODE_EXTENSIONS),
    "system_code_shell": lambda: "\n".join(SHELL_EXTENSIONS),
}


def system_tag(name: str, directory: Path) -> str:
    return str(directory) if name == "system_dir_pwd" else _VALUES[name]()


class _StableFacts(Mapping[str, str]):
    _names = tuple(name for name in _VALUES if not TAGS[name].is_volatile)

    def __getitem__(self, name: str) -> str:
        if name not in self._names:
            raise KeyError(name)
        return _VALUES[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@cache
def stable_facts() -> Mapping[str, str]:
    """The tags that a later run would find unchanged, each computed when it is asked for."""
    return _StableFacts()
