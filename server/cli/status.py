"""`intently status`."""

from .. import __version__
from ..analysis.config_file.shape import VERSION as CONFIG_VERSION
from ..analysis.messages import tr
from ..exec.library.languages import PIPELINE_VERSION
from ..exec.system.paths import exists
from ..exec.system.settings import actions_folder, cache_folder, config_path, state_folder
from . import streams
from .commands import CommandParser
from .library import library_here
from .output import Output


def command_line() -> CommandParser:
    return CommandParser("status")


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
            "Pipelines: {count} ({count2} with `api`), and {count3} with errors",
            count=len(usable),
            count2=len(with_api),
            count3=len(offered) - len(usable),
        )
    )
    streams.write(f"Groups:    {len(library.groups)}")
    streams.write(f"Nodes:     {len(library.config.nodes)}")
    for label, path in (
        ("Actions:", actions_folder()),
        ("Config:", config_path()),
        ("Cache:", cache_folder()),
        ("State:", state_folder()),
    ):
        streams.write(f"{label:<10} {path}{'' if exists(path) else ' (not there yet)'}")
    return 0
