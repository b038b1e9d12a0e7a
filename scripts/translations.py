"""Brings the catalogues in server/locales up to date with the messages in the source.

Usage: python scripts/translations.py [LANGUAGE]   (such as `ru`, to start a new catalogue)
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib

from intently.analysis.ibci.catalogue import builtins, modules
from intently.analysis.messages import Message
from intently.analysis.text import counted
from intently.analysis.vibe.incremental import parse_pipeline
from intently.exec.library.starter_texts import with_descriptions
from intently.exec.system.language import CATALOGUES
from intently.exec.system.settings import STARTERS

SOURCE = Path(__file__).resolve().parents[1] / "server"
# These two make templates from their arguments, and `messages` finds those in other ways.
COMPUTING = ("analysis/text.py", "analysis/ibci/catalogue/notation.py")


class Template(NamedTuple):
    text: str
    plural: str
    has_values: bool
    file: str


def _literals(node: ast.expr, place: str) -> list[str]:
    if isinstance(node, ast.IfExp):
        return [*_literals(node.body, place), *_literals(node.orelse, place)]
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        raise SystemExit(f"{place}: A message must be a string literal, or no one can translate it.")
    return [node.value]


def _templates_in(path: Path) -> Iterator[Template]:
    file = path.relative_to(SOURCE).as_posix()
    calls = [one for one in ast.walk(ast.parse(path.read_bytes())) if isinstance(one, ast.Call)]
    for call in sorted(calls, key=lambda one: (one.lineno, one.col_offset)):
        function, place = getattr(call.func, "id", ""), f"{file}:{call.lineno}"
        if (
            function in ("tr", "tr_plural")
            and file in COMPUTING
            and not isinstance(call.args[0], ast.Constant)
        ):
            continue
        if function == "tr":
            for text in _literals(call.args[0], place):
                yield Template(text, "", bool(call.keywords), file)
        elif function == "tr_plural":
            [singular], [plural] = (_literals(one, place) for one in call.args[:2])
            yield Template(singular, plural, True, file)
        elif function == "counted":
            for noun in _literals(call.args[1], place):
                message = counted(1, noun)
                assert isinstance(message, Message)
                yield Template(message.template, message.plural, True, file)


def _docs_of_built_ins() -> Iterator[Template]:
    """`notation.table` marks these docs as it reads them, so the source has no `tr` around them."""
    tables = [
        builtins.BUILTINS,
        builtins.PROTOCOLS,
        *builtins.METHODS.values(),
        *modules.MODULE_MEMBERS.values(),
    ]
    members = [member for info in builtins.CLASSES.values() for member in info.members]
    for symbol in (*(one for table in tables for one in table.values()), *members):
        yield Template(symbol.doc, "", False, "analysis/ibci/catalogue")


def _descriptions_of_starters() -> list[Template]:
    found = []

    def note(text: str) -> str:
        found.append(Template(text, "", False, "starters"))
        return text

    for path in sorted(STARTERS.glob("*.yaml")):
        with_descriptions(parse_pipeline(path.read_text(encoding="utf-8"), str(path)).whole[1], note)
    return found


def messages() -> list[Template]:
    found = [
        *(one for path in sorted(SOURCE.rglob("*.py")) for one in _templates_in(path)),
        *_docs_of_built_ins(),
        *_descriptions_of_starters(),
    ]
    first: dict[tuple[str, bool], Template] = {}
    for template in filter(lambda one: one.text, found):
        first.setdefault((template.text, bool(template.plural)), template)
    return list(first.values())


def updated(old: polib.POFile) -> polib.POFile:
    """Keeps the translations whose English has not changed."""
    known = {(entry.msgid, bool(entry.msgid_plural)): entry for entry in old}
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for template in messages():
        entry = known.get((template.text, bool(template.plural))) or polib.POEntry(msgid=template.text)
        entry.occurrences = [(template.file, "")]
        entry.flags = [*["fuzzy"] * entry.fuzzy, *["python-brace-format"] * template.has_values]
        if template.plural:
            entry.msgid_plural, entry.msgstr_plural = template.plural, entry.msgstr_plural or {0: ""}
        new.append(entry)
    return new


if __name__ == "__main__":
    for language in sys.argv[1:]:
        if not (path := CATALOGUES / f"{language}.po").exists():
            started = polib.POFile()
            started.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
            started.save(str(path))
    for path in sorted(CATALOGUES.glob("*.po")):
        catalogue = updated(polib.pofile(path))
        catalogue.save(str(path), newline="\n")
        print(f"{path.name}: {len(catalogue.untranslated_entries())} of {len(catalogue)} are not translated.")
