"""A config after it has been read and checked."""

from dataclasses import dataclass, field

DEFAULT_SYSTEM = "Do the task that you are given. Reply with the result only, with no greeting or remarks."
RESERVED_NAMES = ("clean", "status", "bench", "stop")
"""A pipeline or a group may not have one of these names."""
ROLES = ("tiny", "small", "medium", "large", "vision")


@dataclass(frozen=True)
class Price:
    """What a million tokens cost, in the user's currency."""

    input: float
    output: float

    def of(self, tokens_in: int, tokens_out: int) -> float:
        return (tokens_in * self.input + tokens_out * self.output) / 1_000_000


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
    rate_limit_secs: float = 120
    """How long the server may refuse every request with 429 before the node fails."""
    think: bool | None = None
    vision: bool | None = None
    constrain: bool = True
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    extra_body: str = "{}"
    """It is kept as JSON text, so that a node can be hashed."""
    project: str | None = None
    scope: str | None = None
    auth_url: str | None = None
    price: Price | None = None
    is_configured: bool = True
    """False if a program chose this node. Then `${NAME}` is not read from the environment."""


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
    warnings: tuple[str, ...] = ()
    """The parts of the file that are ignored. Every run shows them."""
    broken_text: str = field(default="", repr=False)
    """The file's text, if it has errors. It gives no settings, but its keys must still be hidden."""

    def has_role(self, role: str) -> bool:
        return any(node.role == role for node in self.nodes)

    def nodes_for(self, role: str) -> tuple[Node, ...]:
        """Returns the nodes that have this role, or all nodes if none has it."""
        return tuple(node for node in self.nodes if node.role == role) or self.nodes
