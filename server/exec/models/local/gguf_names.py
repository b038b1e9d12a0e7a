"""Chooses one model among the GGUF files of a repository or a folder."""

import re
from collections.abc import Iterable

_PREFERRED = ("Q4_K_M", "Q4_K_XL", "Q4_K_S", "Q4_0", "MXFP4", "Q5_K_M", "Q6_K", "Q8_0")
_PART = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")
_QUANTISED = re.compile(r"Q\d", re.IGNORECASE)


def split_name(model: str) -> tuple[str, str]:
    """Splits `OWNER/REPO:Q8_0` or `OWNER/REPO/FILE` into the repository and the rest."""
    found = re.fullmatch(r"([^/:]+/[^/:]+)[/:](.+)", model)
    return (found[1], found[2]) if found else (model, "")


def _is_model(name: str) -> bool:
    # A model that was made with calibration data may have `imatrix` in its name too.
    is_calibration = "imatrix" in name and not _QUANTISED.search(name)
    return name.endswith(".gguf") and "mmproj" not in name and not is_calibration


def model_files(names: Iterable[str]) -> list[str]:
    """Leaves out the files that only add vision or calibration data to a model."""
    return sorted(filter(_is_model, names))


def chosen_files(names: Iterable[str], wanted: str) -> list[str]:
    """Returns the parts of one model, in order. It is empty if no file fits `wanted`."""
    files = model_files(names)
    for mark in [wanted] if wanted else [*_PREFERRED, ".gguf"]:
        pattern = re.compile(
            rf"(?:^|(?<![A-Za-z0-9])|(?=\.)){re.escape(mark)}(?![A-Za-z0-9_])", re.IGNORECASE
        )
        if first := (mark if mark in files else next(filter(pattern.search, files), None)):
            return [file for file in files if _PART.sub("", file) == _PART.sub("", first)]
    return []
