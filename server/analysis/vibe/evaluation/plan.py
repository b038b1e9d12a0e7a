"""What a run of a pipeline involves, in order."""

from urllib.parse import urlsplit

from ...config.model import Config
from ...config.providers import PROVIDERS
from ...costs import cost_of, label_of, totals_of
from ...message_parts import refilled
from ...messages import joined, tr
from ...prompts import Plan, PlannedStep, Preview
from ...text import is_web_address, shorten
from ...totals import Totals
from ..syntax.model import Pipeline, Step
from ..tags import TAGS
from ..values import Unknown, items_of
from .candidates import Outcome
from .order import run_order
from .preview import MAX_COSTED_ITEMS, Previewer

_LISTED = 5


def _host(address: str) -> str:
    """Returns only the host name, because the rest of an address may hold a secret."""
    try:
        parts = urlsplit(address if "//" in address else f"//{address}")
        # A node's host may name a variable, whose case matters.
        return parts.netloc.rpartition("@")[2] if "${" in parts.netloc else parts.hostname or ""
    except ValueError:
        return ""


def _model_hosts(config: Config, role: str) -> list[str]:
    addresses = (
        node.host or (PROVIDERS[node.provider].default_host if node.provider in PROVIDERS else None)
        for node in config.nodes_for(role)
    )
    return list(dict.fromkeys(filter(None, (_host(address) for address in addresses if address))))


def _objects(value: Outcome) -> str:
    items = [value.text] if isinstance(value, Unknown) else items_of(value)
    names = [_host(item) if is_web_address(item) else item for item in items[:_LISTED]]
    shown = joined(tr(", "), (shorten(" ".join(name.split()), 80) for name in names))
    more = len(items) - _LISTED
    return tr("{shown} and {more:,} more", shown=shown, more=more) if more > 0 else shown


def _actions(step: Step, previewer: Previewer) -> list[str]:
    actions = [
        tr("reads the clipboard") for name in step.reads if name in TAGS and TAGS[name].reads_clipboard
    ]
    for candidate in step.candidates:
        for index, link in enumerate(candidate.links):
            text, argument = link.call.operator.plan_text if link.call else "", link.stage.argument
            # With a language as its argument, `ast` takes source text and reads no file.
            if not text or (link.stage.name == "ast" and argument not in ("", "full")):
                continue
            if "{input}" in text:
                subject = _objects(previewer.value_after(step, candidate, index))
                action = refilled(text, input=subject)
                actions.append(
                    tr("{action} if its guard passes", action=action) if candidate.when else action
                )
            else:
                actions.append(refilled(text, argument=argument))
    return list(dict.fromkeys(actions))


def _planned(step: Step, previews: list[Preview], previewer: Previewer, config: Config) -> PlannedStep:
    actions = _actions(step, previewer)
    if cost := cost_of(previews):
        hosts, label = joined(tr(", "), _model_hosts(config, step.run)), label_of(cost.parts)
        actions.append(
            tr("calls {label} at {hosts}", label=label, hosts=hosts)
            if hosts
            else tr("calls {label}", label=label)
        )
    elif step.run == "cmd" and previews[0].messages:
        first = previews[0]
        times = f"{first.items:,}" if (first.items or 0) > 1 else first.repeats
        command = first.messages[0].text.strip()
        actions.append(
            tr("runs {command} × {times}", command=command, times=times)
            if times
            else tr("runs {command}", command=command)
        )
    if paths := previewer.saved_paths(step, _LISTED + 1):
        shown = _objects(tuple(paths[:_LISTED]))
        actions.append(tr("saves {paths} and more" if len(paths) > _LISTED else "saves {paths}", paths=shown))
    actions += [tr("asks first")] if step.ask else []
    if step.off:
        tag, guard = step.off.data.value, step.off.when.scalar.value
        actions.append(tr("is skipped if {tag} passes {guard}", tag=tag, guard=guard))
    return PlannedStep(step.name, step.run, tuple(actions))


def plan_of(pipeline: Pipeline, previewer: Previewer, config: Config) -> Plan:
    order = run_order(pipeline)
    last_sure = max((index for index, step in enumerate(order) if not step.off), default=0)
    results = tuple(step.name for step in reversed(order[last_sure:]))
    steps, totals = [], Totals()
    for step in order:
        previews = previewer.previews(step, MAX_COSTED_ITEMS if step.is_model else 1)
        steps.append(_planned(step, previews, previewer, config))
        if step.is_model and not previewer.is_left_out(step):
            totals += totals_of(step.name, previews, previewer.item_count(step), config)
    return Plan(tuple(steps), results, totals)
