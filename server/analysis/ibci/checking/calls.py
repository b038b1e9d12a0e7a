"""Checks a call after the types of the callee and the arguments are known."""

import json
import re

from ...diagnostics import did_you_mean
from ...keys import KEY_SHAPE, SECRET_ARGUMENTS
from ...messages import tr
from ...regex import regex_problem
from ..catalogue.builtins import SEQUENCE_FUNCTIONS
from ..codes import IbciCode
from ..syntax import nodes as n
from ..types import ANY, AUTO, UNKNOWN, ClassOf, Function, Instance, Type
from .arguments import bound_arguments, check_arguments, check_order, ordered_arguments
from .assignability import is_callable
from .context import CheckContext
from .members import function_of
from .sequence_functions import result_of

_MODEL_VERBS = ("call", "complete", "generate", "execute", "run", "invoke", "ask")
_LIKE_A_KEY = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9_.\-]{20,}|sk-[A-Za-z0-9_\-]{8,}")
_PLACEHOLDER = re.compile(r"your|xxxx|example|dummy|placeholder|here", re.IGNORECASE)
_KEY = re.compile(KEY_SHAPE, re.ASCII)
_KEY_ADVICE = tr(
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


def _check_secret(context: CheckContext, arguments: list[n.Expression], name: str) -> None:
    for secret in arguments[SECRET_ARGUMENTS[name] :][:1]:
        text = secret.value if isinstance(secret, n.Constant) and isinstance(secret.value, str) else ""
        if _LIKE_A_KEY.fullmatch(text) and not _PLACEHOLDER.search(text) and not is_key(text):
            context.report(IbciCode.KEY_IN_SOURCE, secret, _KEY_ADVICE)


def _check_pattern(context: CheckContext, arguments: list[n.Expression]) -> None:
    match arguments:
        case [n.Constant(value=str(text)) as pattern, *_] if problem := regex_problem(text):
            context.report(IbciCode.BAD_PATTERN, pattern, problem)


def _has_model_key(context: CheckContext, call: n.Call, function: Function) -> bool:
    """Says whether `sorted` gets a `key` function that may call a model."""
    key = bound_arguments(call, function).get(1)
    type_ = context.facts.types[key] if key else None
    return key is not None and not (isinstance(type_, Function) and type_.is_silent)


def _check_pipeline(context: CheckContext, arguments: list[n.Expression]) -> None:
    match arguments:
        case [n.Constant(value=str(name)) as named, *_] if name not in (
            known := context.view.get(("pipelines", ""))
        ):
            advice = did_you_mean(name, known, tr("Run `intently` to list the pipelines."))
            context.report(
                IbciCode.UNKNOWN_PIPELINE,
                named,
                tr("No pipeline is named `{name}`.{advice}", name=name, advice=advice),
                write=advice.word and json.dumps(advice.word, ensure_ascii=False),
            )


def type_of_call(context: CheckContext, call: n.Call, callee: Type) -> Type:
    """The types of the arguments are already in the facts."""
    is_in_order = check_order(context, call)
    function = function_of(context.view, callee)
    name = builtin_name(function)
    is_method = isinstance(call.callee, n.Attribute) and isinstance(
        context.facts.types[call.callee.owner], Instance
    )
    # An override may call a model though this method does not.
    if function is None or not function.is_silent or (is_method and not name):
        context.reach_model(call)
    elif name == ".sorted" and _has_model_key(context, call, function):
        context.reach_model(call)
        context.fallible_count += 1
    is_verb = isinstance(call.callee, n.Attribute) and call.callee.name.text in _MODEL_VERBS
    context.fallible_count += (
        function is None or function.kind != "builtin" or name.startswith("ai.") or is_verb
    )
    if function is None:
        if isinstance(callee, ClassOf) or not is_callable(context.view, callee):
            advice = tr(" Give its class a `__call__` method.") if isinstance(callee, Instance) else ""
            advice = (
                tr(" Write a literal, or the cast `({type})`.", type=callee.instance)
                if isinstance(callee, ClassOf)
                else advice
            )
            context.report(
                IbciCode.SEM_003,
                call.callee,
                tr("A value of type `{type}` cannot be called.{advice}", type=callee, advice=advice),
            )
            return UNKNOWN
        return UNKNOWN if callee == UNKNOWN else ANY
    variable = context.facts.variables.get(call.callee) if isinstance(call.callee, n.Name) else None
    if variable and variable.owner and variable.symbol.kind == "function" and function.kind == "llm":
        message = tr("An llm function inside a function cannot be called. Move it to the top level.")
        context.report(IbciCode.SEM_001, call.callee, message)
    arguments = ordered_arguments(call, function)
    if name in SECRET_ARGUMENTS:
        _check_secret(context, arguments, name)
    if name == "pipeline.run":
        _check_pipeline(context, arguments)
    if name.startswith("re.") and name != "re.escape":
        _check_pattern(context, arguments)
    if is_in_order and not function.is_open:
        check_arguments(context, call, callee, function)
    if name.startswith(".") and name[1:] in SEQUENCE_FUNCTIONS and arguments:
        return result_of(context, name[1:], arguments)
    return ANY if function.result == AUTO else function.result
