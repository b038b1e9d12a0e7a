"""Checks a call after the types of the callee and the arguments are known."""

import json
import re

from ...diagnostics import did_you_mean
from ...keys import KEY_SHAPE, SECRET_ARGUMENTS
from ...text import Span, counted
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import ANY, AUTO, UNKNOWN, ClassOf, Function, Instance, Type
from .assignability import is_callable, mismatch_advice, suits_parameter
from .context import CheckContext
from .members import automatic_fields, function_of

_MODEL_VERBS = ("call", "complete", "generate", "execute", "run", "invoke", "ask")
_LIKE_A_KEY = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9_.\-]{20,}|sk-[A-Za-z0-9_\-]{8,}")
_PLACEHOLDER = re.compile(r"your|xxxx|example|dummy|placeholder|here", re.IGNORECASE)
_KEY = re.compile(KEY_SHAPE, re.ASCII)
_KEY_ADVICE = (
    "This looks like a key, and anyone who gets the file gets it too. "
    "Put `api_key: ${NAME}` in config.yaml and leave out `ai.set_config`, "
    "or read it from a file that is not shared."
)


def builtin_name(function: Function | None) -> str:
    """Returns a name such as `ai.mask`, or empty text if the function is not built in."""
    return function.origin[1] if function and function.origin and not function.origin[0] else ""


def is_key(text: str) -> bool:
    return _KEY.fullmatch(text) is not None and not _PLACEHOLDER.search(text)


def check_text_for_key(context: CheckContext, constant: n.Constant) -> None:
    if isinstance(constant.value, str) and is_key(constant.value):
        context.report(IbciCode.KEY_IN_SOURCE, constant, _KEY_ADVICE)


def _check_secret(context: CheckContext, call: n.Call, name: str) -> None:
    for secret in call.arguments[SECRET_ARGUMENTS[name] :][:1]:
        text = secret.value if isinstance(secret, n.Constant) and isinstance(secret.value, str) else ""
        if _LIKE_A_KEY.fullmatch(text) and not _PLACEHOLDER.search(text) and not is_key(text):
            context.report(IbciCode.KEY_IN_SOURCE, secret, _KEY_ADVICE)


def _check_pipeline(context: CheckContext, call: n.Call) -> None:
    match call.arguments:
        case [n.Constant(value=str(name)) as named, *_] if name not in (
            known := context.view.get(("pipelines", ""))
        ):
            advice = did_you_mean(name, known, "Run `intently` to list the pipelines.")
            context.report(
                IbciCode.UNKNOWN_PIPELINE,
                named,
                f"No pipeline is named `{name}`.{advice}",
                write=advice.word and json.dumps(advice.word, ensure_ascii=False),
            )


def type_of_call(context: CheckContext, call: n.Call, callee: Type, arguments: list[Type]) -> Type:
    function = function_of(context.view, callee)
    name = builtin_name(function)
    is_method = isinstance(call.callee, n.Attribute) and isinstance(
        context.facts.types[call.callee.owner], Instance
    )
    # An override may call a model though this method does not.
    if function is None or not function.is_silent or (is_method and not name):
        context.reach_model(call)
    is_verb = isinstance(call.callee, n.Attribute) and call.callee.name.text in _MODEL_VERBS
    context.fallible_count += (
        function is None or function.kind != "builtin" or name.startswith("ai.") or is_verb
    )
    if function is None:
        if isinstance(callee, ClassOf) or not is_callable(context.view, callee):
            advice = " Give its class a `__call__` method." if isinstance(callee, Instance) else ""
            advice = (
                f" Write a literal, or the cast `({callee.instance})`."
                if isinstance(callee, ClassOf)
                else advice
            )
            context.report(
                IbciCode.SEM_003, call.callee, f"A value of type `{callee}` cannot be called.{advice}"
            )
            return UNKNOWN
        return UNKNOWN if callee == UNKNOWN else ANY
    variable = context.facts.variables.get(call.callee) if isinstance(call.callee, n.Name) else None
    if variable and variable.owner and variable.symbol.kind == "function" and function.kind == "llm":
        message = "An llm function inside a function cannot be called. Move it to the top level."
        context.report(IbciCode.SEM_001, call.callee, message)
    if name in SECRET_ARGUMENTS:
        _check_secret(context, call, name)
    if name == "pipeline.run":
        _check_pipeline(context, call)
    if not function.is_open:
        _check_count(context, call, callee, function)
        _check_types(context, call, function, arguments)
    return ANY if function.result == AUTO else function.result


def _check_count(context: CheckContext, call: n.Call, callee: Type, function: Function) -> None:
    parameters, given = function.parameters, len(call.arguments)
    needed = [parameter for parameter in parameters if not parameter.is_optional]
    if given >= len(needed) and (
        given <= len(parameters) or any(parameter.repeats for parameter in parameters)
    ):
        return
    is_automatic = (
        isinstance(callee, ClassOf)
        and isinstance(callee.instance, Instance)
        and any(automatic_fields(context.view, one) for one in context.view.lineage(callee.instance))
    )
    if given < len(needed):
        span = Span(call.opener, call.end)
        advice = f"Add `{needed[given]}`."
    else:
        span = Span(call.arguments[len(parameters)].start, call.arguments[-1].end)
        is_enforced = is_automatic or function.kind == "signature"
        advice = "Remove the rest." if is_enforced else "The rest are ignored."
    count = counted(len(parameters), "argument")
    takes = count if len(needed) == len(parameters) else f"{len(needed)} to {count}"
    code = IbciCode.SEM_005 if function.kind == "signature" else IbciCode.ARGUMENT_COUNT
    context.report(code, span, f"`{context.source(call.callee)}` takes {takes}, but gets {given}. {advice}")


def _check_types(context: CheckContext, call: n.Call, function: Function, arguments: list[Type]) -> None:
    for parameter, argument, type_ in zip(function.parameters, call.arguments, arguments, strict=False):
        if not suits_parameter(context.view, type_, parameter.type):
            subject = f"`{parameter.name}`" if parameter.name else "This parameter"
            advice = mismatch_advice(type_, parameter.type)
            if isinstance(argument, n.Behaviour):
                advice = f" As an argument a reply stays text; write `({parameter.type}) @~ … ~`."
            code = IbciCode.SEM_003 if function.kind == "signature" else IbciCode.SEM_081
            context.report(code, argument, f"{subject} is `{parameter.type}`, but gets `{type_}`.{advice}")
