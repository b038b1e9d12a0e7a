"""Lists a program's effects from their declarations, for the question that asks for approval."""

from collections.abc import Iterator
from pathlib import Path

from ....analysis.effects import LOAD_PLUGIN
from ....analysis.ibci.modules.program import Program
from ....analysis.ibci.types import Function
from ...system.paths import shown


def permissions_of(program: Program) -> Iterator[str]:
    for plugin in program.plugins:
        yield from LOAD_PLUGIN.permissions_for(shown(Path(plugin)))
    for module in program.modules.values():
        for placed, node in module.walk():
            type_ = placed.facts.types.get(node)
            if isinstance(type_, Function) and type_.effect:
                yield from type_.effect.permissions
