"""An editor that talks to a real server process, and keeps buffers as an editor does."""

import asyncio
import re
import time
from pathlib import Path

from lsprotocol import types
from pytest_lsp import LanguageClient

from intently.exec.system.paths import path_of_uri
from support.capabilities import CODECS
from support.home import COMMAND


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        await asyncio.sleep(0.01)
    return found


class Editor:
    def __init__(self):
        self.client = LanguageClient()
        self.texts, self.versions, self.diagnostics = {}, {}, {}
        self.messages, self.questions, self.shown, self.edits, self.progress = [], [], [], [], []
        self.answer = lambda question: question.actions[0]
        self.before_edit = lambda: None
        self.focus_requests, self.reviews = [], []
        self.lies_about_stale_edits = False
        self.clipboard, self.typed, self.results = "", None, []
        self.printed, self.outputs, self.settings = "", [], None
        self.streamed, self.changes, self.accepts_edits = [], [], True
        self.input_boxes, self.typed_first = [], []
        self.watched = {}
        handlers = {
            types.CLIENT_REGISTER_CAPABILITY: self._register,
            types.CLIENT_UNREGISTER_CAPABILITY: self._unregister,
            "intently/stream": self.streamed.append,
            "intently/changed": lambda params: self.changes.append(params.what),
            "intently/reviewEdit": lambda params: self.reviews.append(params) or self.accepts_edits,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.diagnostics.update(
                {params.uri: params}
            ),
            types.WINDOW_SHOW_MESSAGE: lambda params: self.messages.append(params.message),
            types.WINDOW_SHOW_MESSAGE_REQUEST: self._question,
            types.WINDOW_SHOW_DOCUMENT: self._show,
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda params: None,
            types.WORKSPACE_CONFIGURATION: lambda params: [self.settings],
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
            types.WORKSPACE_CODE_LENS_REFRESH: lambda params: None,
            types.PROGRESS: self.progress.append,
            types.WORKSPACE_APPLY_EDIT: self._apply,
            "intently/output": self._print,
            "intently/input": self._input,
            "intently/confirm": lambda params: self.questions.append(params) or True,
            "intently/readClipboard": lambda params: self.clipboard,
            "intently/writeClipboard": lambda params: setattr(self, "clipboard", params.text),
            "intently/showResult": lambda params: self.results.append(params.text),
        }
        for method, handler in handlers.items():
            self.client.feature(method)(self._as_function(handler))

    @staticmethod
    def _as_function(handler):
        return lambda params: handler(params)

    async def start(self, root, capabilities, process_id=None, locale=None):
        await self.client.start_io(*COMMAND, "serve", "--stdio")
        folders = [types.WorkspaceFolder(uri=root.as_uri(), name="project")] if root else None
        params = types.InitializeParams(
            capabilities=capabilities, workspace_folders=folders, process_id=process_id, locale=locale
        )
        self.process = self.client._server
        self.initialized = await self.client.initialize_session(params)
        self.codec, self.unit = CODECS[self.initialized.capabilities.position_encoding]

    async def stop(self):
        if self.process.returncode is None:
            await self.client.shutdown_session()
        await self.client.stop()

    def _input(self, params):
        self.input_boxes.append(params)
        return self.typed_first.pop(0) if self.typed_first else self.typed

    def _register(self, params):
        for one in params.registrations:
            self.watched[one.id] = [watcher["globPattern"] for watcher in one.register_options["watchers"]]

    def _unregister(self, params):
        for one in params.unregisterations:
            del self.watched[one.id]

    def _print(self, params):
        self.outputs.append(params)
        self.printed += params.text

    def _question(self, params):
        self.questions.append(params)
        return self.answer(params)

    def _show(self, params):
        assert params.selection is not None
        self.shown.append(params.uri)
        self.focus_requests.append(params.take_focus)
        self.open(Path(path_of_uri(params.uri)))
        return types.ShowDocumentResult(success=True)

    def _apply(self, params):
        self.before_edit()
        self.edits.append(params.edit)
        if params.edit.document_changes:
            (change,) = params.edit.document_changes
            if change.text_document.version != self.versions[change.text_document.uri]:
                return types.ApplyWorkspaceEditResult(applied=self.lies_about_stale_edits)
        self.edit(params.edit)
        return types.ApplyWorkspaceEditResult(applied=True)

    def position(self, uri, offset):
        *lines, last = re.split(r"\r\n|\r|\n", self.texts[uri][:offset])
        return types.Position(line=len(lines), character=len(last.encode(self.codec)) // self.unit)

    def offset(self, uri, position):
        offsets = range(len(self.texts[uri]) + 1)
        inside_crlf = {found.start() + 1 for found in re.finditer("\r\n", self.texts[uri])}
        return next(at for at in offsets if at not in inside_crlf and self.position(uri, at) == position)

    def range(self, uri, start, end):
        return types.Range(start=self.position(uri, start), end=self.position(uri, end))

    def range_of(self, uri, part):
        start = self.texts[uri].index(part)
        return self.range(uri, start, start + len(part))

    def open(self, path, text=None, language="plaintext"):
        uri = path.as_uri() if isinstance(path, Path) else path
        self.texts[uri] = path.read_bytes().decode() if text is None else text
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri=uri, language_id=language, version=1, text=self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(text_document=item))
        return uri

    def close(self, uri):
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        )

    def type(self, uri, start, text, end=None, whole=False):
        end = start if end is None else end
        change = types.TextDocumentContentChangePartial(range=self.range(uri, start, end), text=text)
        self.texts[uri] = self.texts[uri][:start] + text + self.texts[uri][end:]
        self.versions[uri] += 1
        identifier = types.VersionedTextDocumentIdentifier(uri=uri, version=self.versions[uri])
        changes = [types.TextDocumentContentChangeWholeDocument(text=self.texts[uri]) if whole else change]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))

    async def diagnosed(self, uri):
        await until(lambda: uri in self.diagnostics and self.diagnostics[uri].version == self.versions[uri])
        return list(self.diagnostics[uri].diagnostics)

    async def hover(self, uri, part):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), self.range_of(uri, part).start)
        return await self.client.text_document_hover_async(params)

    async def actions(self, uri, selected, **context):
        context = types.CodeActionContext(diagnostics=[], **context)
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), selected, context)
        return await self.client.text_document_code_action_async(params)

    async def execute(self, command):
        params = types.ExecuteCommandParams(command=command.command, arguments=command.arguments)
        await self.client.workspace_execute_command_async(params)

    async def run(self, name, uri, selected):
        """`selected` is a part of the text, or the caret's offset."""
        span = (
            self.range(uri, selected, selected) if isinstance(selected, int) else self.range_of(uri, selected)
        )
        actions = await self.actions(uri, span, trigger_kind=types.CodeActionTriggerKind.Invoked)
        await self.execute(next(action for action in actions if action.title == f"intently: {name}"))

    async def ask(self, method, uri, kind, *arguments, **more):
        """A standard request about a document."""
        params = kind(types.TextDocumentIdentifier(uri), *arguments, **more)
        return await self.client.protocol.send_request_async(f"textDocument/{method}", params)

    async def request(self, method, **params):
        """One of our own."""
        return await self.client.protocol.send_request_async(f"intently/{method}", params)

    async def at(self, method, uri, part):
        kind = getattr(types, f"{method[0].upper()}{method[1:]}Params")
        return await self.ask(method, uri, kind, self.range_of(uri, part).start)

    def text_in(self, uri, range_):
        return self.texts[uri][self.offset(uri, range_.start) : self.offset(uri, range_.end)]

    async def references(self, uri, part):
        named, context = types.TextDocumentIdentifier(uri), types.ReferenceContext(include_declaration=True)
        params = types.ReferenceParams(context, named, self.range_of(uri, part).start)
        return await self.client.text_document_references_async(params)

    async def tokens(self, uri):
        kinds = self.initialized.capabilities.semantic_tokens_provider.legend.token_types
        data = (await self.ask("semanticTokens/full", uri, types.SemanticTokensParams)).data
        found, line, column = [], 0, 0
        for lines, columns, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
            line, column = line + lines, columns + (0 if lines else column)
            place = types.Range(types.Position(line, column), types.Position(line, column + length))
            found.append((self.text_in(uri, place), kinds[kind]))
        return found

    async def hints(self, uri):
        return await self.ask(
            "inlayHint", uri, types.InlayHintParams, self.range(uri, 0, len(self.texts[uri]))
        )

    def edit(self, whole):
        changes = whole.changes or {one.text_document.uri: one.edits for one in whole.document_changes}
        for uri, edits in changes.items():
            places = [
                (self.offset(uri, one.range.start), one.new_text, self.offset(uri, one.range.end))
                for one in edits
            ]
            for start, text, end in sorted(places, reverse=True):
                if uri in self.versions:
                    self.type(uri, start, text, end)
                else:
                    self.texts[uri] = self.texts[uri][:start] + text + self.texts[uri][end:]

    async def rename(self, uri, part, name):
        self.edit(await self.ask("rename", uri, types.RenameParams, self.range_of(uri, part).start, name))

    async def fix(self, uri, part, title):
        actions = await self.actions(uri, self.range_of(uri, part))
        action = next(action for action in actions if action.title.startswith(title))
        self.edit(action.edit)

    def configure(self, settings):
        self.settings = settings
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def click(self, uri, title):
        lenses = await self.ask("codeLens", uri, types.CodeLensParams)
        await self.execute(next(lens.command for lens in lenses if lens.command.title == title))

    async def idle(self, uri):
        """Waits until no run is left."""
        for _ in range(1500):
            actions = await self.actions(uri, self.range(uri, 0, 0), only=["refactor"])
            if all("intently.cancel" not in str(action.command) for action in actions):
                return
            await asyncio.sleep(0.02)
        raise AssertionError("A run never ended.")

    async def finish(self, name, uri, selected):
        await self.run(name, uri, selected)
        await self.idle(uri)

    @property
    def shown_texts(self):
        return [self.texts[uri] for uri in self.shown]
