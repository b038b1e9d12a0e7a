"""Whether the `local` extra is installed, and how to get it."""

import asyncio
import importlib
import sys
from importlib.util import find_spec

from ....analysis.messages import tr
from ..provider import Activity, Listener, NodeError

INSTALL_HINT = tr(
    'run `pip install ".[local]"` in a clone of intently, '
    'or `pip install "intently[local] @ git+<repository URL>"`'
)
SIZE = "210 MB"
AFTER_UPDATE = tr("An update of intently does not keep the engine.")

_MODULES = ("filelock", "gguf", "huggingface_hub", "ml_dtypes", "numpy", "safetensors", "xllamacpp")
# Without wheels, pip would spend minutes on compiling, and most likely fail.
_PIP = ("-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--only-binary=:all:")
_installing = asyncio.Lock()


def is_installed() -> bool:
    return all(find_spec(module) is not None for module in _MODULES)


def can_install() -> bool:
    """We add packages only to a virtual environment, such as the one that an editor plugin makes for us."""
    return sys.prefix != sys.base_prefix and find_spec("pip") is not None


def _requirements() -> list[str]:
    from importlib.metadata import requires

    lines = (line.partition(";") for line in requires("intently") or ())
    return [name.strip() for name, _, marker in lines if marker.strip() == 'extra == "local"']


async def install(listener: Listener) -> None:
    """Two runs may ask at once, and two pips in one environment would damage each other's files."""
    listener(Activity(tr("Installing the engine of the local model"), is_notable=True))
    async with _installing:
        if not is_installed():
            await _run_pip()


async def _run_pip() -> None:
    pipe = asyncio.subprocess.PIPE
    pip = await asyncio.create_subprocess_exec(
        sys.executable, *_PIP, *_requirements(), stdin=asyncio.subprocess.DEVNULL, stdout=pipe, stderr=pipe
    )
    try:
        _, errors = await pip.communicate()
    finally:
        if pip.returncode is None:
            pip.kill()
            await pip.wait()
    importlib.invalidate_caches()
    if pip.returncode:
        lines = errors.decode(errors="replace").strip().splitlines() or [tr("pip gave no reason")]
        # After a conflict, pip's last line is only a link to its manual.
        said = [line for line in lines if "ResolutionImpossible" not in line] or lines
        reason = said[-1].removeprefix("ERROR: ").rstrip(".")
        raise NodeError(
            tr(
                "The engine of the `local` provider could not be installed ({reason}). "
                "Check that pip can reach its index and run again, or use Ollama instead.",
                reason=reason,
            )
        )
