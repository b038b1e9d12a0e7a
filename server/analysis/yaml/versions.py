"""Checks the `version` of a pipeline or a config."""

import re

from ..diagnostics import Report
from ..messages import tr
from .codes import YamlCode
from .nodes import Scalar


def _numbers(version: str) -> tuple[int, ...]:
    is_valid = re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9}", version)
    return tuple(map(int, version.split("."))) if is_valid else ()


def check_version(version: Scalar, known: tuple[str, ...], report: Report) -> None:
    """`known` ends with the newest version. A newer file is read as that one, so that it may still run."""
    newest = known[-1]
    if version.origin is None or version.value in known:
        return
    if _numbers(version.value) > _numbers(newest):
        message = tr(
            "Version {version} is newer than this intently knows, so the file is read as {newest}. "
            "Upgrade intently if something in it is not understood.",
            version=version.value,
            newest=newest,
        )
        report.add(YamlCode.NEWER_VERSION, version.span_of(), message)
    else:
        report.add(
            YamlCode.BAD_VALUE,
            version.span_of(),
            tr("`version` must be `{newest}`.", newest=newest),
            write=newest,
        )
