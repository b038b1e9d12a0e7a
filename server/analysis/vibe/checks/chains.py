"""Checks each operator chain separately."""

import re

from ...diagnostics import Advice, Report, did_you_mean, listed
from ...messages import tr
from ...text import Span
from ...yaml.codes import YamlCode
from ..codes import VibeCode
from ..operators import OLD_OPERATORS, OPERATORS
from ..operators.declaration import BadArgument, OperatorCall
from ..regex import BadRegex
from ..syntax.model import Candidate, Chain, ChainLink, Pipeline, Step
from ..values import StepError

_INSPECT_NAMES = [name for name, operator in OPERATORS.items() if operator.kind == "inspect"]
_LOSES_BRACES = re.compile(r"(?<![{\\])\{\d+(?:,\d*)?\}|\\[pP]\{(?!\{)\w+\}")
_MNEMONIC = re.compile(r"\\[nts]")


def check_chains(pipeline: Pipeline, step: Step, report: Report) -> None:
    guards = list(step.guards())
    for chain in step.chains():
        _check_chain(chain, chain in guards, report)
    for candidate in step.candidates:
        if (
            candidate.fail
            and candidate.fail.scalar.value.strip() == "is:empty"
            and not _may_be_a_gate(pipeline, step, candidate)
        ):
            message = tr(
                "`fail` states what must hold, so this stops every run that has a value. "
                "To stop the run when the value is empty, write `is:empty:not`."
            )
            report.add(VibeCode.INVERTED_FAIL, candidate.fail.scalar.span_of(), message, write="is:empty:not")


def check_exit_when(pipeline: Pipeline, report: Report) -> None:
    if pipeline.exit_when:
        _check_chain(pipeline.exit_when, True, report)


def _check_chain(chain: Chain, is_guard: bool, report: Report) -> None:
    for previous, link in zip([None, *chain.links], chain.links, strict=False):
        _check_link(chain, previous, link, is_guard, report)


def _may_be_a_gate(pipeline: Pipeline, step: Step, candidate: Candidate) -> bool:
    """A gate requires that something which the pipeline has searched for is empty, and asks no model about
    it.
    """
    is_asked_about = step.is_model and any(one.name == candidate.name.value for one in step.placeholders)
    is_searched = candidate.tag in pipeline.steps_by_name or any(
        one.stage.name != "trim" for one in candidate.links
    )
    return is_searched and not is_asked_about


def _takes_regex(link: ChainLink | None) -> bool:
    return bool(
        link and link.call and any(parameter.kind == "regex" for parameter in link.call.operator.parameters)
    )


def _check_link(
    chain: Chain, previous: ChainLink | None, link: ChainLink, is_guard: bool, report: Report
) -> None:
    name, span = link.stage.name, chain.where(link.stage.name_span)
    if link.call is None:
        _report_unknown(chain, previous, link, is_guard, report)
        return
    if is_guard and link.call.operator.kind != "inspect":
        message = tr(
            "A guard may use only {operators}. Use `{name}` in `mods`; to test its result, use `fail` "
            "or a `value` step before this one.",
            operators=listed(_INSPECT_NAMES),
            name=name,
        )
        report.add(VibeCode.NOT_A_GUARD, span, message)
        return
    if previous and previous.call and previous.call.operator.kind == link.call.operator.kind == "inspect":
        message = tr(
            "`{name}` tests the `true` or `false` of `{previous}`, not the value. Use one `matches`.",
            name=name,
            previous=previous.stage.name,
        )
        if link.call.pattern.values not in (("true",), ("false",)):
            report.add(VibeCode.CHAINED_GUARD, span, message)
    reordered = _with_not_last(link, link.call)
    not_first = reordered and tr(
        "`not` comes last: write `{name}:{reordered}`.", name=name, reordered=reordered
    )
    try:
        link.call.check()
    except StepError as error:
        # If a bare `|` has cut a regex group in two, the error is reported at the second half.
        is_cut_off = isinstance(error, BadRegex) and any(other.call is None for other in chain.links)
        if not_first and not isinstance(error, BadRegex):
            report.add(
                VibeCode.BAD_ARGUMENT, chain.where(link.stage.argument_span), not_first, write=reordered
            )
        elif not is_cut_off:
            code = VibeCode.BAD_REGEX if isinstance(error, BadRegex) else VibeCode.BAD_ARGUMENT
            word = error.meant if isinstance(error, BadArgument) else None
            report.add(code, chain.where(_faulty_part(link, link.call)), str(error), write=word)
    else:
        if not_first:
            message = tr("{not_first} Here it is part of the text.", not_first=not_first)
            report.add(
                VibeCode.IGNORED_ARGUMENT, chain.where(link.stage.argument_span), message, write=reordered
            )
        _check_surprising_use(chain, link, link.call, report)


def _with_not_last(link: ChainLink, call: OperatorCall) -> str | None:
    """Returns the argument with a leading `not:` moved to the end, or None if that does not apply.

    Only `filter` takes `not` first, and users often copy that form to other operators.
    """
    rest = link.stage.argument.removeprefix("not:")
    takes_not_last = call.operator.suffix is not None and call.operator.suffix[0] == "not"
    if rest == link.stage.argument or not takes_not_last or call.pattern.has_suffix:
        return None
    return f"{rest}:not"


def _faulty_part(link: ChainLink, call: OperatorCall) -> Span:
    if not link.stage.argument:
        return link.stage.name_span
    start = link.stage.argument_span.start
    if len(call.pattern.values) == len(call.operator.parameters):
        for parameter, text in zip(call.operator.parameters, call.pattern.values, strict=True):
            try:
                parameter.check(call.operator.name, text)
            except StepError:
                index = link.stage.argument.rfind(text) if text else -1
                if index >= 0:
                    return Span(start + index, start + index + len(text))
    return link.stage.argument_span


def _report_unknown(
    chain: Chain, previous: ChainLink | None, link: ChainLink, is_guard: bool, report: Report
) -> None:
    name, span = link.stage.name, chain.where(link.stage.name_span if link.stage.name else link.stage.span)
    if current := OLD_OPERATORS.get(name):
        report.add(
            YamlCode.OLD_FORMAT,
            span,
            tr("`{name}` is the old format. Write `{current}`.", name=name, current=current),
            write=current if name == link.stage.span.of(chain.scalar.value) else None,
        )
        return
    guess = did_you_mean(name, _INSPECT_NAMES if is_guard else OPERATORS)
    advice = str(guess)
    if previous and _takes_regex(previous):
        pattern = f"{previous.stage.argument}|{link.stage.span.of(chain.scalar.value)}"
        advice += tr(
            " If the `|` belongs to the pattern, put the pattern in braces: `{name}:{{{pattern}}}`.",
            name=previous.stage.name,
            pattern=pattern,
        )
    elif operator := OPERATORS.get(name.partition(" ")[0]):
        guess = Advice()
        advice = tr(
            " A `:` comes before an argument, and a `|` before the next operator, as in `{chain}`.",
            chain=operator.example.chain,
        )
    report.add(
        VibeCode.UNKNOWN_OPERATOR,
        span,
        tr("`{name}` is not an operator.{advice}", name=name, advice=advice),
        write=guess.word,
    )


def _check_surprising_use(chain: Chain, link: ChainLink, call: OperatorCall, report: Report) -> None:
    name, argument, start = link.stage.name, link.stage.argument, link.stage.argument_span.start
    whole = chain.where(link.stage.argument_span)
    kinds = {parameter.kind for parameter in call.operator.parameters}

    def at(found: re.Match[str]) -> Span:
        return chain.where(Span(start + found.start(), start + found.end()))

    if argument and not kinds:
        report.add(
            VibeCode.IGNORED_ARGUMENT,
            whole,
            tr("`{name}` takes no argument, so this one is ignored.", name=name),
        )
    elif name == "resolve" and not call.tags and argument not in ("", *call.operator.parameters[0].choices):
        report.add(
            VibeCode.IGNORED_ARGUMENT,
            whole,
            tr("`resolve` knows only `dir` and `file`. With this argument it accepts any path."),
        )
    elif name == "filter" and argument.endswith(":not") and not call.pattern.prefix:
        text = argument.removesuffix(":not")
        message = tr(
            "This drops the items that contain `{argument}`. "
            "To keep those with `{text}`, write `filter:not:{text}`.",
            argument=argument,
            text=text,
        )
        report.add(VibeCode.IGNORED_ARGUMENT, whole, message, write=f"not:{text}")
    elif name == "filter" and argument and not call.pattern.prefix:
        message = tr(
            "This drops the items that contain `{argument}`. To keep them, write `filter:not:{argument}`.",
            argument=argument,
        )
        report.add(
            VibeCode.FILTER_DROPS, chain.where(link.stage.span), message, write=f"filter:not:{argument}"
        )
    elif (
        name == "format"
        and argument in ("", "json", "json5")
        and not {"split", "scan", "csv", "where"} & set(chain.names)
    ):
        message = tr('The result is wrapped in an array, even for one item: `a: 1` gives `[{"a":1}]`.')
        report.add(VibeCode.FORMAT_WRAPS, chain.where(link.stage.span), message)

    if "regex" in kinds:
        for found in _LOSES_BRACES.finditer(argument):
            if found[0][found[0].index("{") :] not in call.pattern.first:
                doubled = found[0].replace("{", "{{").replace("}", "}}")
                message = tr(
                    "An argument loses its single braces, so the pattern has no `{braced}`. "
                    "Write `{doubled}`.",
                    braced=found[0],
                    doubled=doubled,
                )
                report.add(VibeCode.UNBRACED_REGEX, at(found), message, write=doubled)
    elif "text" in kinds and (escape := _MNEMONIC.search(argument)):
        message = tr(
            "Only `split` and `join` expand `{escape}`; to `{name}` it is a backslash and a letter. "
            'For a real line end, put the chain in double quotes and the escape in braces: "…{{\\n}}…".',
            escape=escape[0],
            name=name,
        )
        report.add(VibeCode.LITERAL_ESCAPE, at(escape), message)
