"""Fetches a GGUF file or a checkpoint from Hugging Face."""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import errors, hf_hub_download, model_info, try_to_load_from_cache
from tqdm import tqdm

from ....analysis.messages import tr
from ..provider import Activity, Listener, ModelError
from .checkpoint import CONFIG, SETTINGS_FILES, Checkpoint
from .default import DEFAULT_MODEL, NAME_A_KEY, START_OLLAMA
from .gguf_names import chosen_files, model_files, split_name

_OTHER_PROVIDERS = tr(
    "You can instead {start_ollama}, or {name_a_key}.", start_ollama=START_OLLAMA, name_a_key=NAME_A_KEY
)
_WAYS_ON = tr(
    "Set HF_ENDPOINT to a mirror that has it, or name a GGUF file of this machine in the config. "
    "{other_providers}",
    other_providers=_OTHER_PROVIDERS,
)
_LISTING_TIMEOUT_SECS = 30


def already_downloaded(model: str) -> Checkpoint | None:
    """Returns the model from Hugging Face's shared cache, if the cache has all of its files."""
    try:
        config = try_to_load_from_cache(model, CONFIG)
        if not isinstance(config, str):
            return None
        checkpoint = Checkpoint(model, Path(config).parent)
        is_whole = all((checkpoint.folder / name).is_file() for name in checkpoint.weight_files)
    except (ModelError, errors.HFValidationError):
        return None
    return checkpoint if is_whole else None


def download(model: str, folder: Path, listener: Listener) -> Checkpoint | list[Path]:
    """Returns the parts of a GGUF file if the repository has one, and else its checkpoint."""
    listener(Activity(tr("Looking up {model} on Hugging Face", model=model)))
    try:
        return _download(model, folder, listener)
    except errors.GatedRepoError as error:
        raise ModelError(
            tr(
                "{model} is a gated model. Accept its terms on Hugging Face and set HF_TOKEN, or choose "
                "another. {other_providers}",
                model=model,
                other_providers=_OTHER_PROVIDERS,
            )
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        if model == DEFAULT_MODEL:
            raise ModelError(
                tr(
                    "Hugging Face, or its mirror, does not serve {model}. {ways_on}",
                    model=model,
                    ways_on=_WAYS_ON,
                )
            ) from error
        raise ModelError(
            tr(
                "Hugging Face has no model named {model}. Check `model` in the config: a path must be "
                "absolute, and a private model needs HF_TOKEN. {ways_on}",
                model=model,
                ways_on=_WAYS_ON,
            )
        ) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        wait = tr("Try again later. ") if status == 429 or status >= 500 else ""
        raise ModelError(
            tr(
                "Hugging Face, or its mirror, answered {status} when asked for {model}. {wait}{ways_on}",
                status=status,
                model=model,
                wait=wait,
                ways_on=_WAYS_ON,
            )
        ) from error
    except json.JSONDecodeError as error:
        raise ModelError(
            tr(
                "Cannot download {model}: the answer is not from Hugging Face. "
                "A proxy or a login page may be in the way. {ways_on}",
                model=model,
                ways_on=_WAYS_ON,
            )
        ) from error
    except (
        httpx2.HTTPError,
        httpx2.InvalidURL,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
        errors.XetDownloadError,
    ) as error:
        raise ModelError(
            tr(
                "Cannot download {model} from Hugging Face ({cause}). The first run needs the network. "
                "{ways_on}",
                model=model,
                cause=str(error).rstrip(".") or type(error).__name__,
                ways_on=_WAYS_ON,
            )
        ) from error


def _download(model: str, folder: Path, listener: Listener) -> Checkpoint | list[Path]:
    repository, wanted = split_name(model)
    info = model_info(repository, timeout=_LISTING_TIMEOUT_SECS, files_metadata=True)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}

    def fetch(name: str, report: Callable[[int, int | None], None]) -> Path:
        # All files come from one revision, in case the model is updated during the download.
        bar = _bar_class(report)
        return Path(hf_hub_download(repository, name, revision=info.sha, local_dir=folder, tqdm_class=bar))

    def fetch_weights(names: list[str]) -> list[Path]:
        size = sum(sizes[name] for name in names)
        shown = f" ({size / 1e9:.1f} GB)" if size >= 1e9 else f" ({size / 1e6:.0f} MB)" if size else ""
        listener(Activity(tr("Downloading {model}{size}, once", model=model, size=shown), is_notable=True))
        parts = [
            tr(" (part {number} of {count})", number=number, count=len(names)) if len(names) > 1 else ""
            for number in range(1, len(names) + 1)
        ]
        return [
            fetch(name, _reporter(tr("Downloading {model}{part}", model=model, part=part), listener))
            for name, part in zip(names, parts, strict=True)
        ]

    if files := chosen_files(sizes, wanted):
        return fetch_weights(files)
    if wanted:
        listed = ", ".join(model_files(sizes)) or tr("none")
        raise ModelError(
            tr(
                "{repository} has no GGUF file that fits `{wanted}` (it has: {listed}). Correct `model`.",
                repository=repository,
                wanted=wanted,
                listed=listed,
            )
        )
    for name in sizes.keys() & SETTINGS_FILES:
        fetch(name, lambda done, total: None)
    checkpoint = Checkpoint(model, folder)
    if not sizes.keys() >= set(checkpoint.weight_files):
        raise checkpoint.unusable(tr("it has no safetensors weights"))
    fetch_weights(checkpoint.weight_files)
    return checkpoint


def _reporter(message: str, listener: Listener) -> Callable[[int, int | None], None]:
    return lambda done, total: listener(Activity(message, done, total))


def _bar_class(report: Callable[[int, int | None], None]) -> Any:
    """Returns a tqdm class that calls `report` and draws nothing.

    The Hugging Face client reports progress only to such a class.
    """

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO(), "disable": False, "leave": True})

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            report(int(self.n), int(self.total) if self.total else None)

        # With these two methods, a Xet download does not open a second bar for the transferred bytes.
        def update_transfer(self, count: int) -> None: ...

        def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None: ...

    return Bar
