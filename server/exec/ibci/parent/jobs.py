"""Compiles a checked program into the job that its process is given."""

from collections.abc import Mapping

from ....analysis.ibci.types import ModuleType
from ...system.paths import real
from ...system.settings import actions_folder, config_path, state_folder
from ...traces.recorder import Recorder
from ...workflow import Invocation
from ..child.plugins.packages import package_folders
from ..compiler.module import compiled
from ..compiler.unit import DebugInfo, has_handlers
from ..source import Source
from ..wire import Job


def job_of(
    source: Source, invocation: Invocation, is_child: bool, recorder: Recorder, debug: Mapping[str, DebugInfo]
) -> Job:
    """`debug` has an entry for each module if the run is debugged, and is otherwise empty."""
    program = source.program
    # A program that could write these could decide what runs without approval later.
    protected = [
        config_path(),
        state_folder(),
        *source.setup.plugin_files,
        # A folder that holds the whole project stays open, or else the program could write nothing.
        *(folder for folder in package_folders() if not source.project.root.is_relative_to(real(folder))),
        *([actions_folder()] if is_child else []),
    ]
    return Job(
        entry=program.entry.key,
        root=str(source.project.root),
        source=source.text,
        code={
            key: compiled(module, invocation.samples if module is program.entry else {}, debug.get(key))
            for key, module in program.modules.items()
        },
        plugins=list(program.plugins),
        submodules={
            key: {
                name: symbol.type.key for name, symbol in inner.items() if isinstance(symbol.type, ModuleType)
            }
            for key, inner in program.submodules.items()
        },
        variables=dict(source.setup.variables),
        protected=[str(real(path)) for path in protected],
        is_child=is_child,
        trace_capacity=recorder.capacity,
        is_replay=recorder.is_replay,
        has_handlers=has_handlers(program),
        limit=invocation.limit,
        is_debugged=bool(debug),
    )
