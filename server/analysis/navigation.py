"""Definitions, references and renaming, across files and for every language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Protocol

from .diagnostics import errors_in
from .errors import IntentlyError
from .features import Edit, Mention, Referent, edited
from .interface import Analysis
from .messages import tr
from .text import LineIndex, file_name

Found = dict[str, list[Mention]]
"""By the key of their file."""


class Refused(IntentlyError):
    pass


class Workspace(Protocol):
    def keys_with(self, word: str) -> list[str]:
        """The files that hold the word, and could share names with the one in hand."""

    def text(self, key: str) -> str: ...

    def analysis(self, key: str) -> Analysis | None: ...

    def with_texts(self, texts: Mapping[str, str]) -> Workspace: ...


def _mentions(workspace: Workspace, key: str) -> list[Mention]:
    analysis = workspace.analysis(key)
    return list(analysis.features.mentions) if analysis else []


def mention_at(analysis: Analysis, offset: int) -> Mention | None:
    return next((one for one in reversed(analysis.features.mentions) if one.span.touches(offset)), None)


def _namesakes(workspace: Workspace, key: str, referent: Referent) -> Found:
    others = [] if referent.reach == "file" else [referent.home, *workspace.keys_with(referent.name)]
    return {
        file: [one for one in _mentions(workspace, file) if one.referent.name == referent.name]
        for file in dict.fromkeys(filter(None, [key, *others]))
    }


def _members(namesakes: Found) -> set[Referent]:
    return {one.referent for found in namesakes.values() for one in found if one.referent.reach == "member"}


def _meaning(namesakes: Found, referent: Referent) -> Found:
    """A member that is read through `any` counts if it can be no other."""
    members = _members(namesakes)
    if referent.reach == "any member" and len(members) == 1 and not referent.why_fixed:
        (referent,) = members

    def counts(other: Referent) -> bool:
        is_sole_member = other.reach == "any member" and members == {referent} and not other.why_fixed
        return other == referent or is_sole_member

    found = {key: [one for one in mentions if counts(one.referent)] for key, mentions in namesakes.items()}
    return {key: mentions for key, mentions in found.items() if mentions}


def references(workspace: Workspace, key: str, referent: Referent) -> Found:
    return _meaning(_namesakes(workspace, key, referent), referent)


def definitions(workspace: Workspace, key: str, referent: Referent) -> Found:
    if referent.reach == "any member":
        found = _namesakes(workspace, key, referent)
        meant = _members(found)
    else:
        files = dict.fromkeys(filter(None, [key, referent.home]))
        found, meant = {file: _mentions(workspace, file) for file in files}, {referent}
    for role in ("definition", "write"):
        chosen = {
            file: [one for one in mentions if one.referent in meant and one.role == role]
            for file, mentions in found.items()
        }
        if any(chosen.values()):
            return {file: ones if role == "definition" else ones[:1] for file, ones in chosen.items() if ones}
    return {}


def check_renamable(referent: Referent) -> None:
    if referent.why_fixed or not (referent.home or referent.reach == "any member"):
        raise Refused(referent.why_fixed or tr("`{name}` is built in.", name=referent.name))


def _place(workspace: Workspace, key: str, offset: int) -> str:
    return tr(
        "line {line} of {file}", line=LineIndex(workspace.text(key)).line_of(offset) + 1, file=file_name(key)
    )


def rename(workspace: Workspace, key: str, referent: Referent, new_name: str) -> dict[str, list[Edit]]:
    check_renamable(referent)
    namesakes = _namesakes(workspace, key, referent)
    found = _meaning(namesakes, referent)
    for file, mentions in namesakes.items():
        for one in mentions if referent.reach in ("member", "any member") else ():
            if one.referent.reach == "any member" and (
                one not in found.get(file, ()) or len(_members(namesakes)) != 1
            ):
                raise Refused(
                    tr(
                        "On {place}, `{name}` is read from a value of unknown type, so it may be "
                        "another member. Give that value a type first.",
                        place=_place(workspace, file, one.span.start),
                        name=referent.name,
                    )
                )
    for mentions in found.values():
        check_renamable(mentions[0].referent)
    analysis = workspace.analysis(key)
    if objection := analysis and analysis.features.objection(referent, new_name):
        raise Refused(objection)
    edits = {file: [Edit(one.span, new_name) for one in mentions] for file, mentions in found.items()}
    after = workspace.with_texts({file: edited(workspace.text(file), ones) for file, ones in edits.items()})
    # A file that does not hold the old name can still be caught by the new one, through `import *`.
    others = [] if referent.reach == "file" else workspace.keys_with(new_name)
    watched = [
        *edits,
        *(file for file in others if re.search(rf"\b{re.escape(new_name)}\b", workspace.text(file))),
    ]
    _check_meanings(workspace, after, list(dict.fromkeys(watched)), (referent.name, new_name))
    return edits


def _check_meanings(before: Workspace, after: Workspace, keys: list[str], names: tuple[str, str]) -> None:
    """Analyses the result, instead of foreseeing each way in which a name can clash or be misread."""
    forwards: dict[Referent, Referent] = {}
    backwards: dict[Referent, Referent] = {}
    for key in keys:
        old, new = (
            [one for one in _mentions(side, key) if one.referent.name in names] for side in (before, after)
        )
        _check_errors(before, after, key, names[1])
        lines = [LineIndex(side.text(key)) for side in (before, after)]
        old_lines, new_lines = (
            Counter(index.line_of(one.span.start) for one in ones)
            for index, ones in zip(lines, (old, new), strict=True)
        )
        for line in sorted((old_lines - new_lines) + (new_lines - old_lines)):
            place = _place(before, key, lines[0].line_span(line).start)
            raise Refused(
                tr(
                    "On {place}, `{name}` would no longer be read as a name, so this would change its "
                    "meaning. Choose another."
                    if new_lines[line] < old_lines[line]
                    else "On {place}, `{name}` is text, so this would change its meaning. Choose another.",
                    place=place,
                    name=names[1],
                )
            )
        for was, now in zip(old, new, strict=True):
            if was.referent.reach == now.referent.reach == "any member":
                continue
            if (
                forwards.setdefault(was.referent, now.referent) != now.referent
                or backwards.setdefault(now.referent, was.referent) != was.referent
                or was.referent.home != now.referent.home
            ):
                place = _place(before, key, was.span.start)
                raise Refused(
                    tr(
                        "`{name}` would clash with another name on {place}. Choose another.",
                        name=names[1],
                        place=place,
                    )
                )


def _check_errors(before: Workspace, after: Workspace, key: str, new_name: str) -> None:
    old, new = (
        errors_in(one.diagnostics) if one else [] for one in (before.analysis(key), after.analysis(key))
    )
    if unreadable := next((one for one in old if one.code.hides_names), None):
        place = _place(before, key, unreadable.span.start)
        raise Refused(
            tr("A mention could hide behind the syntax error on {place}. Correct that first.", place=place)
        )
    added = Counter(one.code for one in new) - Counter(one.code for one in old)
    if error := next((one for one in new if one.code in added), None):
        place = _place(after, key, error.span.start)
        raise Refused(
            tr(
                "`{new_name}` would cause an error on {place}: {message}",
                new_name=new_name,
                place=place,
                message=error.message,
            )
        )
