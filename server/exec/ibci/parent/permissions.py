"""Asks the user before a stranger's program reaches beyond itself."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....analysis.ibci.checking.calls import builtin_name
from ....analysis.ibci.modules.program import Program
from ....analysis.ibci.types import Function
from ...host import Host
from ...system.paths import shown
from ...trust.approval import Approval, NeedsApproval

NETWORK, LEAVING = "net", "external_access"
"""The keys of an `ihost` policy that let a child do that unasked."""
LEAVING_DEED = "read and write files outside its project"
_DEEDS = {
    "file.write": "write files in its project",
    "file.remove": "remove files in its project",
    "ihost.save_state": "write files in its project",
    "ai.set_config": "send prompts to an address that it names",
    "isys.request_external_access": LEAVING_DEED,
}


def plugin_deed(path: str) -> str:
    return f"load the Python plugin {shown(Path(path))}, which can do anything that you can"


def _foreseen(program: Program) -> Iterator[str]:
    """What an approval will also allow, as far as the text shows."""
    yield from map(plugin_deed, program.plugins)
    for module in program.modules.values():
        for placed, node in module.walk():
            type_ = placed.facts.types.get(node)
            name = builtin_name(type_) if isinstance(type_, Function) else ""
            if name in _DEEDS:
                yield _DEEDS[name]
            elif name.startswith("net."):
                yield "use the network"


@dataclass
class Permissions:
    program: Program
    host: Host
    approval: Approval
    strict_approval: Approval
    """For what is not `granted`. Even the user's own program may run a child that a model wrote."""
    granted: frozenset[str] = frozenset({NETWORK, LEAVING})
    asking: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def require(self, deed: str, key: str | None = None) -> None:
        approval = self.approval if key is None or key in self.granted else self.strict_approval
        async with self.asking:
            if not approval.is_open:
                await approval.ask(self.host, list(dict.fromkeys([deed, *_foreseen(self.program)])))

    async def require_to_read(self, path: Path) -> None:
        try:
            self.approval.require_to_read(path)
        except NeedsApproval as deed:
            await self.require(str(deed))

    def of_child(self, program: Program, path: Path, loads: str, policy: set[str]) -> Permissions:
        strict = self.approval.of_child(path, loads)
        approval = strict if self.approval.guards_workspace else self.approval
        return Permissions(program, self.host, approval, strict, self.granted & policy, self.asking)
