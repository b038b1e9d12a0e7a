"""Resolves names and members, and reports those that do not exist."""

from dataclasses import replace

from ...diagnostics import Advice, closest, did_you_mean, write_instead
from ...messages import tr
from ..codes import IbciCode
from ..syntax import later_dialect
from ..syntax import nodes as n
from ..types import (
    ANY,
    AUTO,
    DATA_KINDS,
    UNKNOWN,
    VOID,
    Function,
    Instance,
    ModuleType,
    Parameter,
    Symbol,
    Type,
    is_dynamic,
    name_of,
)
from .context import CheckContext
from .members import constructor_of, has_unknown_members, member_names, member_of
from .scopes import Variable

_FOREIGN = {"none": "None", "null": "None", "nil": "None", "true": "True", "false": "False", "this": "self"}


def _implicit(context: CheckContext, name: str) -> Symbol | None:
    own = next(filter(None, (scope.self_type for scope in context.scope.outwards())), None)
    if name != "super" or own is None:
        return None
    parent = context.view.parent(own)
    function = Function("builtin", tuple[Parameter, ...](), parent or UNKNOWN, ("", "super"), is_silent=True)
    return Symbol("super", "function", function, tr("`super().name(…)` calls the parent class's method."))


def type_of_name(context: CheckContext, name: n.Name, in_prompt: bool = False) -> Type:
    variable = context.lookup(name.text)
    if variable is None and (implicit := _implicit(context, name.text)):
        variable = Variable(implicit)
    if variable:
        context.note(name, variable)
        return ANY if variable.symbol.type == AUTO else variable.symbol.type
    if in_prompt:
        _report_in_prompt(context, name)
    elif name.text in later_dialect.NAMES and not context.view.may_be_lost(name.text):
        context.report(
            IbciCode.LATER_DIALECT,
            name,
            later_dialect.message(f"`{name.text}`", later_dialect.NAMES[name.text]),
        )
    elif not context.view.may_be_lost(name.text):
        advice = _advice(context, name.text)
        context.report(
            IbciCode.SEM_001,
            name,
            tr("`{name}` is not defined.{advice}", name=name.text, advice=advice),
            write=advice.word,
        )
    return UNKNOWN


def _advice(context: CheckContext, word: str) -> Advice:
    own = next(filter(None, (scope.self_type for scope in context.scope.outwards())), None)
    if word == "self":
        return Advice(tr("Only a method has it."))
    if word in _FOREIGN:
        return write_instead(_FOREIGN[word])
    if own and context.view.member(own, word):
        return Advice(tr("A member is reached as `self.{word}`.", word=word), f"self.{word}")
    return did_you_mean(word, context.visible_names(word))


def _report_in_prompt(context: CheckContext, name: n.Name) -> None:
    word = name.text
    if word and context.view.may_be_lost(word):
        return
    as_text = tr("For a dollar sign, write `\\$` in a behaviour, or put it in quotes in an intent.")
    values = [
        known
        for known in context.visible_names(word)
        if (found := context.lookup(known)) and found.symbol.kind in DATA_KINDS
    ]
    prefix = max((known for known in values if word.startswith(known)), key=len, default="")
    rest = word[len(prefix) :]
    meant = None
    if not word or word[0].isdigit():
        message = tr("`${word}` is not a variable name. {advice}", word=word, advice=as_text)
    elif prefix and (not rest.isascii() or closest(word, values) in (None, prefix)):
        meant = f"{prefix} {rest}"
        message = tr(
            "`${word}` is not defined: a name continues up to the next space or punctuation. "
            "Did you mean `${meant}`?",
            word=word,
            meant=meant,
        )
    elif meant := closest(word, values):
        message = tr("`${word}` is not defined. Did you mean `${meant}`?", word=word, meant=meant)
    else:
        message = tr(
            "`${word}` is not defined.{advice} Declare it, or remove the `$`.",
            word=word,
            advice=_advice(context, word) if word == "self" else "",
        )
    sign = "$" if context.chunk.text[name.start : name.start + 1] == "$" else ""
    context.report(IbciCode.SEM_001, name, message, write=meant and sign + meant)


def type_of_member(context: CheckContext, owner: Type, name: n.Name, in_prompt: bool = False) -> Type:
    view = context.view
    if name.text == "__init__" and isinstance(owner, Instance):
        return replace(constructor_of(view, owner), result=VOID)
    if member := member_of(view, owner, name.text):
        context.facts.symbols[name] = member
        return ANY if member.type == AUTO else member.type
    if has_unknown_members(view, owner) or not name.text:
        return ANY if is_dynamic(owner) and owner != UNKNOWN else UNKNOWN
    if isinstance(owner, ModuleType) and (owner.key, name.text) in later_dialect.MEMBERS:
        instead = later_dialect.MEMBERS[owner.key, name.text]
        context.report(
            IbciCode.LATER_DIALECT, name, later_dialect.message(f"`{owner.key}.{name.text}`", instead)
        )
        return UNKNOWN
    otherwise = tr("Declare it in the class.") if isinstance(owner, Instance) and owner.module else ""
    if in_prompt:
        otherwise = tr("If the `.` ends a sentence, put a space after it.")
    elif name_of(owner) == "Optional":
        otherwise = tr("Call `.unwrap()` first.")
    subject = owner.name if isinstance(owner, ModuleType) else owner
    advice = did_you_mean(name.text, member_names(view, owner), otherwise)
    context.report(
        IbciCode.SEM_001,
        name,
        tr("`{subject}` has no member `{name}`.{advice}", subject=subject, name=name.text, advice=advice),
        write=advice.word,
    )
    return UNKNOWN
