"""`intently preview`."""

from dataclasses import asdict

from ..analysis.costs import tokens_of
from ..analysis.messages import english, tr
from ..analysis.prompts import Plan, Preview, as_text
from ..analysis.text import printable
from . import streams
from .commands import CommandParser
from .output import Output
from .targets import add_target, parse_options, resolve_target


def _as_data(preview: Preview) -> dict[str, object]:
    messages = [{"role": message.role, "text": english(message.text)} for message in preview.messages]
    fields = {name: value for name, value in vars(preview).items() if name != "sampled"}
    # Scripts find a step by its name, and a hole in the messages by its text.
    exact = {
        "step": english(preview.step),
        "run": english(preview.run),
        "holes": [*map(english, preview.holes)],
    }
    return fields | exact | {"messages": messages, "tokens": tokens_of(preview)}


def _plan_data(plan: Plan) -> dict[str, object]:
    # Scripts read the actions under the key `deeds`, so that key stays.
    steps = [
        {"name": english(step.name), "run": english(step.run), "actions": step.actions, "deeds": step.actions}
        for step in plan.steps
    ]
    return asdict(plan) | {"steps": steps}


def command_line() -> CommandParser:
    epilog = tr(
        "It reads local files, but runs no command, calls no model and fetches nothing. "
        "Their results appear as ‹holes›."
    )
    parser = CommandParser("preview", epilog)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--plan", action="store_true", help=tr("print only the plan, with its totals"))
    add_target(parser)
    return parser


def main(words: list[str], output: Output) -> int:
    options = parse_options(command_line(), words)
    target = resolve_target(options, output, may_clone=False)
    if target is None:
        return 0
    entry, invocation = target
    workflow, approval = entry.workflow(), entry.approval()
    previews = [] if options.plan else workflow.preview(invocation, approval)
    plan = workflow.plan(invocation, approval) if options.plan or options.format == "text" else None
    if options.format == "json":
        listed = list(map(_as_data, previews))
        streams.write_json(_plan_data(plan) if plan else listed)
        return 0
    text = as_text(plan, previews)
    streams.write(printable(text) if streams.is_terminal("stdout") else text, end="")
    if not (previews or options.plan):
        output.note(tr("`{title}` sends no prompt and runs no command.", title=entry.title))
    return 0
