"""A config after it has been read and checked."""

from dataclasses import dataclass, field

DEFAULT_SYSTEM = "Do the task that you are given. Reply with the result only, with no greeting or remarks."
RESERVED_NAMES = ("clean", "status", "bench", "stop")
"""A pipeline or a group may not have one of these names."""
ROLES = ("tiny", "small", "medium", "large", "vision")


@dataclass(frozen=True)
class Node:
    """One model on one server. An option that is None is left to the provider."""

    provider: str
    model: str
    host: str | None = None
    role: str | None = None
    api_key: str | None = field(default=None, repr=False)
    timeout_secs: float = 300
    temperature: float | None = None
    seed: int | None = None
    num_ctx: int | None = None
    num_predict: int | None = None
    parallel: int = 1
    is_configured: bool = True
    """False if a program chose this node. Then a key such as `${NAME}` is not read from the environment."""


@dataclass(frozen=True)
class Group:
    name: str
    about: str
    git: str | None = None
    ref: str | None = None
    path: str | None = None


@dataclass(frozen=True)
class Config:
    system: str = DEFAULT_SYSTEM
    attempts: int = 2
    nodes: tuple[Node, ...] = ()
    groups: tuple[Group, ...] = ()

    def has_role(self, role: str) -> bool:
        return any(node.role == role for node in self.nodes)

    def nodes_for(self, role: str) -> tuple[Node, ...]:
        """Returns the nodes that have this role, or all nodes if none has it."""
        return tuple(node for node in self.nodes if node.role == role) or self.nodes
