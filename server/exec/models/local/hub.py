"""Fetching a checkpoint from Hugging Face."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import errors, hf_hub_download, model_info, try_to_load_from_cache
from tqdm import tqdm

from ..provider import Activity, Listener, ModelError
from .checkpoint import CONFIG, SETTINGS_FILES, Checkpoint

_LISTING_TIMEOUT_SECS = 30


def already_downloaded(model: str) -> Checkpoint | None:
    """Returns the model from Hugging Face's shared cache, if the cache has all of its files."""
    try:
        config = try_to_load_from_cache(model, CONFIG)
        if not isinstance(config, str):
            return None
        checkpoint = Checkpoint(model, Path(config).parent)
    except (ModelError, errors.HFValidationError):
        return None
    is_whole = all((checkpoint.folder / name).is_file() for name in checkpoint.weight_files)
    return checkpoint if is_whole else None


def download(model: str, folder: Path, listener: Listener) -> Checkpoint:
    listener(Activity(f"Looking up {model} on Hugging Face"))
    try:
        return _download(model, folder, listener)
    except errors.GatedRepoError as error:
        raise ModelError(
            f"{model} is a gated model. Accept its terms on Hugging Face and set HF_TOKEN, or choose another."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelError(
            f"Hugging Face has no model named {model}. Check `model` in the config: "
            "a folder is written as an absolute path, and a private model needs HF_TOKEN."
        ) from error
    except errors.HfHubHTTPError as error:
        raise ModelError(
            f"Hugging Face answered {error.response.status_code} when asked for {model}. "
            "Check `model` in the config, or try again later."
        ) from error
    except (
        httpx2.HTTPError,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
        errors.XetDownloadError,
    ) as error:
        raise ModelError(
            f"Cannot download {model} from Hugging Face ({str(error).rstrip('.') or type(error).__name__}). "
            "The first run needs the network; or set `model` to a folder that holds the model."
        ) from error


def _download(model: str, folder: Path, listener: Listener) -> Checkpoint:
    info = model_info(model, timeout=_LISTING_TIMEOUT_SECS)
    published = {file.rfilename for file in info.siblings or ()}

    def fetch(name: str, report: Callable[[int, int | None], None]) -> None:
        # All files come from one revision, in case the model is updated during the download.
        hf_hub_download(model, name, revision=info.sha, local_dir=folder, tqdm_class=_bar_class(report))

    for name in published.intersection(SETTINGS_FILES):
        fetch(name, lambda done, total: None)
    checkpoint = Checkpoint(model, folder)
    weights = checkpoint.weight_files
    if not published.issuperset(weights):
        raise checkpoint.unusable("it has no safetensors weights")
    for number, name in enumerate(weights, 1):
        part = f" (part {number} of {len(weights)})" if len(weights) > 1 else ""
        fetch(name, _reporter(f"Downloading {model}{part}", listener))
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
