"""What a model call will cost, and whether it fits its node."""

from dataclasses import dataclass

from .config.model import Config, Node
from .diagnostics import Diagnostic, FileCode
from .features import HintKind
from .messages import joined, localized, tr
from .prompts import Preview
from .replies.hints import FAILURE_HOLE
from .text import Span
from .tokens import TOKENS_AROUND_A_MESSAGE, estimate
from .totals import Totals

_MEASURED_ITEMS = 50
# VS Code cuts a line's hints at this length, unless the user lifts the limit for all YAML.
_LONGEST_HINT = 43
_SHORTEST_MODEL_NAME = 17


@dataclass(frozen=True)
class Cost:
    role: str | None
    models: tuple[str, ...]
    tokens: int
    """The tokens of the longest request, not counting its holes."""
    holes: tuple[str, ...]
    times: str
    """How often the request is sent. It is empty if the request is sent once."""

    @property
    def parts(self) -> dict[HintKind, str]:
        names = [model.partition(" (")[0] for model in self.models]
        return {
            "model": names[0] if len(set(names)) == 1 else self.role or "",
            "tokens": tr("~{tokens:,}{plus} tokens", tokens=self.tokens, plus="+" if self.holes else ""),
            "calls": self.times and "× " + self.times,
        }

    @property
    def explanation(self) -> str:
        if not self.holes:
            return tr("An estimate of the prompt.")
        return tr("An estimate of the prompt, without {holes}.", holes=joined(tr(", "), self.holes))


def tokens_of(preview: Preview) -> int:
    tokens = 0
    for message in (message for message in preview.messages if message.role in ("system", "user")):
        text = message.text
        for hole in preview.holes:
            text = text.replace(hole, "")
        tokens += estimate(text) + TOKENS_AROUND_A_MESSAGE
    return tokens


def cost_of(previews: list[Preview]) -> Cost | None:
    """Returns the cost of the items of one step or call, or None if it would send nothing."""
    longest = max(previews, key=lambda preview: sum(len(message.text) for message in preview.messages))
    if not any(message.role == "user" for message in longest.messages):
        return None
    count = f"{longest.items:,}" if (longest.items or 0) > 1 else ""
    holes = tuple(hole for hole in longest.holes if localized(FAILURE_HOLE) not in hole)
    return Cost(longest.role, longest.models, tokens_of(longest), holes, count or longest.repeats)


def _characters(previews: list[Preview]) -> int:
    return sum(len(one.text) for preview in previews for one in preview.messages if one.role != "retry")


def totals_of(name: str, previews: list[Preview], calls: int | None, config: Config) -> Totals:
    """Adds up the calls of one step. `previews` holds its first items, which stand for the rest."""
    if not calls:
        return Totals(uncounted=(name,) if calls is None else ())
    measured = previews[:: max(len(previews) // _MEASURED_ITEMS, 1)]
    scale = max(_characters(previews), 1) / max(_characters(measured), 1) * calls / len(previews)
    tokens = round(sum(map(tokens_of, measured)) * scale)
    # Any of the role's nodes may get a request, so we take the dearest one and the longest reply.
    nodes = config.nodes_for(previews[0].role) if previews[0].role else ()
    lengths = [node.num_predict for node in nodes]
    priced = [(node.price, node.num_predict) for node in nodes if node.price]
    is_bounded = all(length or not price.output for price, length in priced)
    replies = (price.of(0, calls * (length or 0)) for price, length in priced)
    return Totals(
        calls,
        tokens,
        calls * max(filter(None, lengths)) if lengths and all(lengths) else None,
        max((price.of(tokens, 0) for price, _ in priced), default=None),
        max(replies, default=0) if is_bounded else None,
        has_holes=any(
            one.images or any(localized(FAILURE_HOLE) not in hole for hole in one.holes) for one in previews
        ),
        may_retry=any(message.role == "retry" for message in previews[0].messages),
        unpriced=() if nodes and len(priced) == len(nodes) else (name,),
    )


def label_of(parts: dict[HintKind, str]) -> str:
    label = ""
    for part in filter(None, parts.values()):
        label = joined(" " if part.startswith("× ") else " · ", (label, part)) if label else part
    return label


def shortened(parts: dict[HintKind, str]) -> dict[HintKind, str]:
    """Leaves out the middle of the model's name, if the hint would be cut before its numbers."""
    model = parts.get("model", "")
    room = max(len(model) + _LONGEST_HINT - len(label_of(parts)), _SHORTEST_MODEL_NAME)
    if len(model) <= room:
        return parts
    tail = (room - 1) // 2
    return parts | {"model": f"{model[: room - 1 - tail]}…{model[-tail:]}"}


def has_windows(config: Config) -> bool:
    return any(node.num_ctx for node in config.nodes)


def tightest_node(config: Config, role: str | None) -> Node | None:
    """Returns the role's node with the least room, because any of its nodes may get the request."""
    nodes = [node for node in config.nodes_for(role) if node.num_ctx] if role else []
    return min(nodes, key=lambda node: (node.num_ctx or 0) - max(node.num_predict or 0, 0), default=None)


def overflow(cost: Cost | None, config: Config, span: Span) -> list[Diagnostic]:
    node = tightest_node(config, cost.role if cost else None)
    if cost is None or node is None or node.num_ctx is None:
        return []
    reply = max(node.num_predict or 0, 0)
    if cost.tokens + reply <= node.num_ctx:
        return []
    size = tr("{tokens:,} tokens", tokens=cost.tokens)
    if cost.holes:
        size += tr(" before its holes are filled")
    if reply:
        size += tr(
            ", and {tokens:,} with the {reply:,} of `num_predict` for the reply",
            tokens=cost.tokens + reply,
            reply=reply,
        )
    message = tr(
        "This prompt has about {size}. `{model}` has a `num_ctx` of {num_ctx:,}. "
        "Shorten the prompt, or raise `num_ctx`.",
        size=size,
        model=node.model,
        num_ctx=node.num_ctx,
    )
    return [Diagnostic(FileCode.PROMPT_TOO_LONG, span, message, FileCode.PROMPT_TOO_LONG.severity)]
