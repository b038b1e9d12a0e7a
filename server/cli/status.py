"""`intently status`."""

from .. import __version__
from ..analysis.config_file.shape import VERSION as CONFIG_VERSION
from ..analysis.messages import localized, tr
from ..analysis.text import padded
from ..exec.library.languages import PIPELINE_VERSION
from ..exec.system.paths import exists
from ..exec.system.settings import actions_folder, cache_folder, config_path, state_folder
from . import streams
from .commands import CommandParser
from .library import library_here
from .output import Output


def command_line() -> CommandParser:
    return CommandParser("status")


def _print_row(label: str, value: str) -> None:
    streams.write(f"{padded(localized(label), 10)} {localized(value)}")


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    library = library_here()
    offered = library.offered()
    usable = [entry for entry in offered if not entry.errors]
    with_api = [entry for entry in usable if entry.workflow().editor_settings is not None]
    custom = [entry for entry in with_api if not entry.is_starter]
    if library.config_problem:
        output.warn(library.config_problem)
    if output.mode == "json":
        counts = {
            "total_actions": len(usable),
            "total_actions_api": len(with_api),
            "custom_actions_api": len(custom),
        }
        versions = {
            "version": f"v{__version__}",
            "config": f"v{CONFIG_VERSION}",
            "pipeline_version": PIPELINE_VERSION,
        }
        paths = {"actions_path": actions_folder(), "config_path": config_path(), "cache_path": cache_folder()}
        output.record(
            "info",
            {"export": "status", **counts, **versions, **{key: str(path) for key, path in paths.items()}},
        )
        return 0
    streams.write(
        tr(
            "intently {version}; pipeline format {pipeline_version}; config format {config_version}",
            version=__version__,
            pipeline_version=PIPELINE_VERSION,
            config_version=CONFIG_VERSION,
        )
    )
    streams.write(
        tr(
            "Pipelines: {usable} ({with_api} with `api`), and {broken} with errors",
            usable=len(usable),
            with_api=len(with_api),
            broken=len(offered) - len(usable),
        )
    )
    _print_row(tr("Groups:"), str(len(library.groups)))
    _print_row(tr("Nodes:"), str(len(library.config.nodes)))
    for label, path in (
        (tr("Actions:"), actions_folder()),
        (tr("Config:"), config_path()),
        (tr("Cache:"), cache_folder()),
        (tr("State:"), state_folder()),
    ):
        _print_row(label, str(path) if exists(path) else tr("{path} (not there yet)", path=path))
    return 0
