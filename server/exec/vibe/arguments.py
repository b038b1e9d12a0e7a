"""Turns what the user gave, on the command line or in an editor, into the args and the query."""

from dataclasses import replace
from pathlib import Path

from ...analysis.errors import Declined, IntentlyError, UsageError
from ...analysis.message_parts import edited
from ...analysis.messages import tr
from ...analysis.text import quoted, trim
from ...analysis.vibe.evaluation.inputs import default_tag, is_mandatory, truth
from ...analysis.vibe.syntax.model import Arg, Pipeline
from ...analysis.vibe.tags import TAGS
from ...analysis.vibe.values import number_in, number_text
from ..host import Host
from ..system.threads import in_thread
from ..system.written_paths import resolve
from ..workflow import EditorState, Invocation
from .remembered_args import last_answer, remember

_WHEN_MISSING = {
    "query_raw": tr("Select some text first."),
    "query_prompt": tr("Nothing was typed."),
    "query_file_path": tr("Save the document as a file first."),
    "query_project_path": tr("Open a folder first."),
}


def given_value(arg: Arg, text: str, directory: Path) -> str:
    if arg.kind == "bool":
        return truth(text)
    if arg.kind == "number":
        number = number_in(text)
        if number is None:
            raise UsageError(
                tr("The arg `{name}` needs a number, not {text}.", name=arg.name.value, text=quoted(text))
            )
        return number_text(number)
    if arg.kind == "path":
        path = resolve(text, directory)
        if path is None:
            raise IntentlyError(
                tr(
                    "The arg `{name}`: {text} does not exist in {directory}. "
                    "Check the path; for one that is yet to be made, start it with `./`.",
                    name=arg.name.value,
                    text=quoted(text),
                    directory=directory,
                )
            )
        return str(path)
    return text


async def _supplied(tag: str, prompt: str, editor: EditorState, host: Host) -> str:
    match tag:
        case "query_raw":
            return editor.selection
        case "query_prompt":
            return await host.ask_text(prompt) or ""
        case "query_file_path":
            return str(editor.file or "")
        case "query_project_path":
            return str(editor.project or "")
        case "query_line":
            return str(editor.line)
    return ""


def _missing_input(name: str, tag: str) -> Declined:
    input_, advice = TAGS[tag].from_editor, _WHEN_MISSING[tag]
    return Declined(tr("`{name}` needs the {input}. {advice}", name=name, input=input_, advice=advice))


async def invocation_from(pipeline: Pipeline, editor: EditorState, host: Host) -> Invocation:
    name, query_tag = pipeline.name.value, pipeline.editor_input
    if query_tag and TAGS[query_tag].from_editor and not pipeline.takes_query:
        raise UsageError(
            tr(
                "`{name}` has `api.input`, but no step reads a query tag. Add one, or remove `api.input`.",
                name=name,
            )
        )
    args = {}
    # What the editor knows comes first, so that nobody types an answer for a run that cannot start.
    for arg_name, tag in sorted(pipeline.editor_args.items(), key=lambda pair: pair[1] == "query_prompt"):
        arg = pipeline.args_by_name[arg_name]
        if arg.is_remembered and tag == "query_prompt":
            continue
        if value := await _supplied(tag, arg.help or arg_name, editor, host):
            args[arg_name] = value
        elif is_mandatory(arg) and tag in _WHEN_MISSING:
            raise _missing_input(name, tag)
    query = None
    if query_tag and TAGS[query_tag].from_editor:
        query = await _supplied(query_tag, edited(pipeline.about, trim) or name, editor, host)
        # A pipeline without `api` never said that it needs a selection: its guards decide.
        if not query and pipeline.api:
            raise _missing_input(name, query_tag)
    for arg in (arg for arg in pipeline.args if arg.is_remembered and arg.name.value not in args):
        if answer := await _remembered_answer(pipeline, arg, editor.directory, host):
            args[arg.name.value] = answer
        elif is_mandatory(arg):
            raise Declined(
                tr(
                    "`{name}` needs `{arg}`. {advice}",
                    name=name,
                    arg=arg.name.value,
                    advice=_WHEN_MISSING["query_prompt"],
                )
            )
    return await _with_mandatory_args(pipeline, Invocation(editor.directory, query, args), host)


async def _remembered_answer(pipeline: Pipeline, arg: Arg, directory: Path, host: Host) -> str:
    """Asks for the arg. An empty answer accepts what was offered."""
    key = pipeline.name.value, arg.name.value
    last = await in_thread(lambda: last_answer(*key))
    offered = last or ("" if default_tag(pipeline, arg) else arg.default or "")
    answer = trim(await host.ask_text(arg.help or arg.name.value, offered) or "") or offered
    if answer != offered:
        # This raises for an answer that does not fit the arg, which is then not kept.
        await in_thread(lambda: given_value(arg, answer, directory))
        try:
            await in_thread(lambda: remember(*key, answer))
        except (IntentlyError, OSError) as error:
            host.warn(tr("Your answer could not be kept for the next run. {error}", error=error))
    return answer


async def _with_mandatory_args(pipeline: Pipeline, invocation: Invocation, host: Host) -> Invocation:
    args = dict(invocation.args)
    for arg in pipeline.args:
        if is_mandatory(arg) and arg.name.value not in args:
            args[arg.name.value] = await host.ask_text(arg.help or arg.name.value) or ""
    return replace(invocation, args=args)


async def completed(pipeline: Pipeline, invocation: Invocation, host: Host) -> Invocation:
    takes_text = any(name in TAGS and TAGS[name].from_editor for name in pipeline.reads)
    if invocation.query is None and takes_text:
        query = await host.ask_text(tr("The query for {name}, which has no sample", name=pipeline.name.value))
        invocation = replace(invocation, query=query or "")
    return await _with_mandatory_args(pipeline, invocation, host)
