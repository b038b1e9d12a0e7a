"""Answers the requests that look at one stop. Its numbers are valid until the run goes on."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..analysis.errors import IntentlyError
from ..analysis.messages import tr
from ..exec.debug.debugger import Stop
from ..exec.debug.views import Frame, Variable
from .launching import Json

_MAX_CHILDREN = 5000
"""An editor that does not fetch a list in pages gets only this many items."""


class Inspection:
    def __init__(self, stop: Stop, numbers: Iterator[int], first_line: int, paths: Mapping[str, str]) -> None:
        """`numbers` never repeats, so that a late request cannot get the values of another stop."""
        self.stop = stop
        self._numbers = numbers
        self._first_line = first_line
        self._paths = paths
        self._frames = {next(numbers): frame for frame in stop.frames}
        self._parents: dict[int, Variable] = {}

    def _reference(self, variable: Variable) -> int:
        if variable.children is None:
            return 0
        self._parents[number := next(self._numbers)] = variable
        return number

    def _described(self, variable: Variable) -> Json:
        described = {"type": variable.type, "variablesReference": self._reference(variable)}
        hint = {} if variable.set else {"presentationHint": {"attributes": ["readOnly"]}}
        return described | hint | ({"indexedVariables": variable.item_count} if variable.item_count else {})

    def has_frame(self, arguments: Json) -> bool:
        return arguments.get("frameId") in self._frames

    def _frame(self, arguments: Json) -> Frame:
        frame = self._frames.get(arguments.get("frameId") or next(iter(self._frames), 0))
        if frame is None:
            raise IntentlyError(tr("That frame is gone, because the run has moved on."))
        return frame

    async def _children(self, arguments: Json, part: slice) -> list[Variable]:
        parent = self._parents.get(arguments["variablesReference"])
        if parent is None or parent.children is None:
            raise IntentlyError(tr("That value is gone, because the run has moved on."))
        # A list has only indexed children, and all else has only named ones.
        if arguments.get("filter") == ("named" if parent.item_count else "indexed"):
            return []
        return list(await parent.children(part))

    def _source(self, file: str) -> Json:
        path = self._paths.get(file, file)
        return {"name": Path(path).name, "path": path}

    async def stack_trace(self, arguments: Json) -> Json:
        start = arguments.get("startFrame") or 0
        shown = list(self._frames.items())[start:][: arguments.get("levels") or None]
        frames = [
            {"id": number, "name": frame.name, "line": frame.line - 1 + self._first_line, "column": 1}
            | ({"source": self._source(frame.file)} if frame.file else {})
            for number, frame in shown
        ]
        return {"stackFrames": frames, "totalFrames": len(self._frames)}

    async def scopes(self, arguments: Json) -> Json:
        frame, call = self._frame(arguments), self.stop.call
        own = await call.scopes() if call and frame is self.stop.frames[0] else []
        return {
            "scopes": [
                {"name": scope.name, "variablesReference": self._reference(scope), "expensive": False}
                for scope in (*own, *await frame.scopes())
            ]
        }

    async def variables(self, arguments: Json) -> Json:
        start = arguments.get("start") or 0
        children = await self._children(
            arguments, slice(start, start + (arguments.get("count") or _MAX_CHILDREN))
        )
        return {
            "variables": [{"name": one.name, "value": one.value} | self._described(one) for one in children]
        }

    async def set_variable(self, arguments: Json) -> Json:
        children = await self._children(arguments, slice(_MAX_CHILDREN))
        setter = next((one.set for one in children if one.name == arguments["name"]), None)
        if setter is None:
            raise IntentlyError(tr("Only `reply` in the scope `Prompt` can be set."))
        changed = setter(str(arguments["value"]))
        return {"value": changed.value, "type": changed.type, "variablesReference": 0}

    async def _value_of(self, expression: str, frame: Frame) -> Variable:
        """The workflow's own names come before those of the scope `Prompt`."""
        try:
            return await frame.evaluate(expression)
        except IntentlyError:
            members = await self.stop.call.members() if self.stop.call else ()
            if found := next((one for one in members if one.name == expression.strip()), None):
                return found
            raise

    async def evaluate(self, arguments: Json) -> Json:
        found = await self._value_of(str(arguments["expression"]), self._frame(arguments))
        is_copied = arguments.get("context") == "clipboard" and found.text is not None
        return {"result": found.text if is_copied else found.value} | self._described(found)

    async def exception_info(self, arguments: Json) -> Json:
        mode = "unhandled" if self.stop.reason == "failure" else "always"
        return {"exceptionId": self.stop.reason, "description": description_of(self.stop), "breakMode": mode}


def description_of(stop: Stop) -> str:
    descriptions = {
        "modelCall": tr(
            "The model is about to be asked. To answer for it, set `reply` in the scope `Prompt`."
        ),
        "modelReply": tr("The reply has come. To replace it, set `reply` in the scope `Prompt`."),
    }
    return stop.text or descriptions.get(stop.reason, "")
