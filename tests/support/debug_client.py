"""A plain client of the Debug Adapter Protocol, which drives `intently debug` over stdio."""

import json
import subprocess
import threading
from itertools import count

from support.home import COMMAND

WAIT_SECONDS = 90


class Refused(Exception):
    pass


class DebugClient:
    def __init__(self, **initialization):
        self.process = subprocess.Popen([*COMMAND, "debug"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.messages = []
        self._unseen = []
        self._numbers = count(1)
        self._arrival = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.capabilities = self.request("initialize", adapterID="intently", **initialization)
        self.event("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait(WAIT_SECONDS)
        self._reader.join()
        self.process.stdout.close()

    def _read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            with self._arrival:
                self.messages.append(message)
                self._unseen.append(message)
                self._arrival.notify_all()

    def _take(self, is_wanted):
        with self._arrival:
            found = self._arrival.wait_for(lambda: next(filter(is_wanted, self._unseen), None), WAIT_SECONDS)
            assert found, self.messages[-10:]
            self._unseen.remove(found)
            return found

    def request(self, command, **arguments):
        number = next(self._numbers)
        body = json.dumps({"seq": number, "type": "request", "command": command, "arguments": arguments})
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.process.stdin.flush()
        response = self._take(lambda one: one.get("request_seq") == number)
        if not response["success"]:
            raise Refused(response["message"])
        return response["body"]

    def event(self, *names):
        return self._take(lambda one: one.get("event") in names)

    def break_at(self, path, *points):
        """Each point is a line, or a whole source breakpoint."""
        wanted = [{"line": one} if isinstance(one, int) else one for one in points]
        return self.request("setBreakpoints", source={"path": str(path)}, breakpoints=wanted)["breakpoints"]

    def launch(self, program=None, filters=(), **arguments):
        """Returns the first stop, or None if the run ends without one."""
        self.start(program, filters, **arguments)
        return self.next_stop()

    def start(self, program=None, filters=(), **arguments):
        self.request("launch", **({"program": str(program)} if program else {}), **arguments)
        self.request("setExceptionBreakpoints", filters=list(filters))
        self.request("configurationDone")

    def next_stop(self):
        event = self.event("stopped", "terminated")
        return event["body"] if event["event"] == "stopped" else None

    def go(self, command="continue"):
        self.request(command, threadId=1)
        return self.next_stop()

    def frames(self):
        return self.request("stackTrace", threadId=1)["stackFrames"]

    def places(self):
        return [(frame["name"], frame["line"]) for frame in self.frames()]

    def members(self, *path, frame=0):
        """The variables below a scope, or below one of its variables, by their names."""
        found = self.request("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        for name in path:
            reference = next(one for one in found if one["name"] == name)["variablesReference"]
            found = self.request("variables", variablesReference=reference)["variables"]
        return {one["name"]: one for one in found}

    def values(self, *path, frame=0):
        return {name: one["value"] for name, one in self.members(*path, frame=frame).items()}

    def evaluate(self, expression, frame=0, context="repl"):
        frame_id = self.frames()[frame]["id"]
        return self.request("evaluate", expression=expression, frameId=frame_id, context=context)["result"]

    def children(self, variable, **arguments):
        found = self.request("variables", variablesReference=variable["variablesReference"], **arguments)
        return found["variables"]

    def set_reply(self, text):
        reference = self.members()["Prompt"]["variablesReference"]
        self.request("setVariable", variablesReference=reference, name="reply", value=text)

    def answer(self, text):
        """Waits for a question in the console, answers it, and returns it."""
        asked = self._take(lambda one: "Type the answer" in one.get("body", {}).get("output", ""))
        self.request("evaluate", expression=text, context="repl")
        return asked["body"]["output"]

    def output(self, category="stdout"):
        bodies = [one["body"] for one in self.messages if one.get("event") == "output"]
        return "".join(body["output"] for body in bodies if body["category"] == category)

    @property
    def exit_code(self):
        return next(one["body"]["exitCode"] for one in self.messages if one.get("event") == "exited")
