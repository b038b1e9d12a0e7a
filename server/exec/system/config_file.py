"""Loads the user's config. Without the file, every setting has its default."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...analysis.config.model import Config
from ...analysis.config_file.checks import check_config
from ...analysis.config_file.reader import read_config
from ...analysis.diagnostics import Diagnostic, errors_in
from ...analysis.errors import ConfigError, IntentlyError
from ...analysis.messages import joined, tr
from ...analysis.text import LineIndex
from ...analysis.yaml.codes import YamlCode
from ...analysis.yaml.parser import parse
from .files import read_source
from .paths import exists, shown
from .settings import config_path

MAX_LISTED_ERRORS = 10


def _listed(path: Path, text: str, diagnostics: list[Diagnostic]) -> list[str]:
    index = LineIndex(text)
    lines = []
    for diagnostic in diagnostics[:MAX_LISTED_ERRORS]:
        line, column = index.position(diagnostic.span.start)
        lines.append(
            f"{shown(path)}:{line + 1}:{column + 1}: " + diagnostic.message + f" [{diagnostic.code.id}]"
        )
    if more := len(diagnostics) - len(lines):
        lines.append(tr("…and {more:,} more; `intently check` lists them all.", more=more))
    return lines


def error_lines(path: Path, text: str, diagnostics: list[Diagnostic]) -> str:
    return joined("\n", _listed(path, text, diagnostics))


def ignored_parts(path: Path, text: str, diagnostics: Iterable[Diagnostic]) -> list[str]:
    """Returns the warnings that a run repeats, because the file may not do what its author meant."""
    codes = (YamlCode.UNKNOWN_KEY, YamlCode.NEWER_VERSION)
    return _listed(path, text, [one for one in diagnostics if one.code in codes])


@lru_cache(maxsize=4)
def _config_in(path: Path, text: str) -> Config:
    document = parse(text)
    diagnostics = check_config(document)
    if errors := errors_in(diagnostics):
        raise ConfigError(tr("The config has errors:\n{errors}", errors=error_lines(path, text, errors)))
    return replace(read_config(document.root), warnings=tuple(ignored_parts(path, text, diagnostics)))


def load_config() -> Config:
    path = config_path()
    if not exists(path):
        return Config()
    try:
        text = read_source(path)
    except IntentlyError as error:
        raise ConfigError(
            tr("The config {path} cannot be used. {error}", path=shown(path), error=error)
        ) from None
    return _config_in(path, text)


def config_or_problem() -> tuple[Config, str | None]:
    """For whatever can do without the config."""
    try:
        return load_config(), None
    except IntentlyError as error:
        with suppress(IntentlyError):
            return Config(broken_text=read_source(config_path())), str(error)
        return Config(), str(error)
