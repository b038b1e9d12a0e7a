"""Works out whether and how a reply can fill a type."""

from ...messages import tr
from ..reply_types import SCHEMA_TYPES, ClassForm, FieldForm, Form, ReplyType
from ..types import ANY, STR, Builtin, Instance, Symbol, Type, is_dynamic, name_of
from .environment import View

_MAX_CLASSES = 100
_TEXT_TYPES = ("any", "auto", "?", "void", "None", "fn", "callable")
_KEY_TYPES = ("str", "int", "any")


class _Unfillable(Exception):
    pass


def _fields_of(view: View, instance: Instance) -> list[Symbol]:
    """Returns the fields in the order of their definition, the inherited ones first."""
    lineage = reversed(list(view.lineage(instance)))
    members = (view.own_member(one, name) for one in lineage for name in view.own_member_names(one))
    return list({member.name: member for member in members if member and member.kind == "field"}.values())


class _Describer:
    def __init__(self, view: View) -> None:
        self._view = view
        self._names: dict[Instance, str] = {}
        self.classes: dict[str, ClassForm] = {}

    def form_of(self, type_: Type) -> Form:
        if is_dynamic(type_):
            return {"kind": "any"}
        if isinstance(type_, Instance):
            return {"kind": "class", "name": self._name_of(type_)}
        if not isinstance(type_, Builtin) or type_.name not in (*SCHEMA_TYPES, "Optional"):
            raise _Unfillable(tr("JSON has no `{type}`", type=type_))
        parts = [self.form_of(argument) for argument in type_.arguments]
        if type_.name == "Optional":
            return {"kind": "Optional", "parts": parts or [self.form_of(ANY)]}
        if type_.name == "dict" and len(parts) != 2:
            return {"kind": "dict"}
        if type_.name == "dict" and parts[0]["kind"] not in _KEY_TYPES:
            raise _Unfillable(tr("a key in JSON cannot be `{type}`", type=type_.arguments[0]))
        return {"kind": type_.name, "parts": parts}

    def _name_of(self, instance: Instance) -> str:
        if instance in self._names:
            return self._names[instance]
        if len(self._names) >= _MAX_CLASSES:
            raise _Unfillable(tr("it holds more than {limit} classes", limit=_MAX_CLASSES))
        # Two modules may each have a class of this name.
        is_taken = str(instance) in self._names.values()
        name = self._names[instance] = f"{instance}{len(self._names) if is_taken else ''}"
        self.classes[name] = self._class_form(instance)
        return name

    def _class_form(self, instance: Instance) -> ClassForm:
        view, origin = self._view, [instance.module, instance.path]
        fields = _fields_of(view, instance)
        members = [field.name for field in fields] if view.is_enum(instance) else []
        if view.member(instance, "__from_prompt__"):
            return {"origin": origin, "kind": "own parser", "members": members, "fields": {}}
        if members:
            return {"origin": origin, "kind": "enum", "members": members, "fields": {}}
        forms = {field.name: form for field in fields if (form := self._field_form(instance, field))}
        if not (forms or view.is_open(instance)):
            raise _Unfillable(tr("`{type}` has no field that a reply can fill", type=instance))
        return {"origin": origin, "kind": "fields", "members": [], "fields": forms}

    def _field_form(self, owner: Instance, field: Symbol) -> FieldForm | None:
        """Returns None for a field that keeps its default, because no reply can fill it."""
        names, classes = dict(self._names), dict(self.classes)
        try:
            return {
                "form": self.form_of(field.type),
                "has_default": field.has_default,
                "description": field.doc,
            }
        except _Unfillable as reason:
            if not field.has_default:
                raise _Unfillable(
                    tr("of the field `{owner}.{name}`: {reason}", owner=owner, name=field.name, reason=reason)
                ) from None
            self._names, self.classes = names, classes
            return None


def reply_type_of(view: View, target: Type | None) -> ReplyType:
    """A target of None stands for text."""
    is_text = not isinstance(target, Builtin | Instance) or name_of(target) in _TEXT_TYPES
    type_ = STR if target is None or is_text else target
    describer = _Describer(view)
    try:
        form = describer.form_of(type_)
    except _Unfillable as reason:
        problem = tr(
            "No reply can fill `{type}`, because {reason}. Use scalars, enums, lists, dicts and classes "
            "with such fields, or give the class `func __from_prompt__(str raw)`.",
            type=type_,
            reason=reason,
        )
        return {"name": str(type_), "form": {"kind": "any"}, "classes": {}, "problem": problem}
    return {"name": str(type_), "form": form, "classes": describer.classes, "problem": ""}
