"""Short ways to write a pipeline, and to run one in this process."""

import asyncio
from pathlib import Path

import yaml

from intently.exec.library.entry import entry_at
from intently.exec.library.search_roots import SearchRoot
from intently.exec.workflow import Invocation, Setup


def step(tag, action, run="value", *candidates, **keys):
    return {
        "tag": tag,
        "run": run,
        "action": action,
        **({"val": list(candidates)} if candidates else {}),
        **keys,
    }


def val(name, data, mods=None, **keys):
    return {"name": name, "data": data, **({} if mods is None else {"mods": mods}), **keys}


def arg(name, kind="string", **keys):
    return {"name": name, "input": kind, **keys}


def pipeline(*steps, name="demo", **keys):
    document = {"version": "0.0.2", "name": name, "about": "A test", **keys, "actions": list(steps)}
    return yaml.safe_dump(document, sort_keys=False, width=1000)


def echo(run="small", action="{text}", output="replace", name="demo", **keys):
    """One step on the selection."""
    only = step("tag_out", action, run, val("text", "query_raw"), **keys)
    return pipeline(only, name=name, api={"input": "query_raw", "output": output})


class RecordingHost:
    editor_models = None
    installs_engine = False
    accepts_downloads = True

    def __init__(self, answers=(), typed=None, clipboard=""):
        self.answers = list(answers)
        self.typed = typed
        self.clipboard = clipboard
        self.events, self.questions, self.warnings, self.deliveries = [], [], [], []
        self.printed = ""
        self.offers = []

    def report(self, event):
        self.events.append(event)

    def warn(self, message):
        self.warnings.append(message)

    async def offer_download(self, question, detail):
        self.offers.append(f"{question} {detail}")
        return self.accepts_downloads

    async def confirm(self, question):
        self.questions.append(question)
        return self.answers.pop(0)

    async def ask_text(self, prompt, offered=""):
        return self.typed

    def output(self, text):
        self.printed += text

    async def read_line(self, prompt, is_output):
        return self.typed

    def deliver(self, output, text):
        self.deliveries.append((output, text))

    async def before_side_effects(self, sources):
        pass

    def buffer(self, path):
        return None

    async def read_clipboard(self):
        return self.clipboard

    async def write_clipboard(self, content):
        self.clipboard = content


def entry_of(text, workspace=None):
    return entry_at(
        Path.cwd() / "demo.yaml", SearchRoot(Path.cwd(), "file", workspace=workspace), Setup(lambda _: text)
    )


def run(text, query=None, host=None, workspace=None, **args):
    entry = entry_of(text, workspace)
    invocation = Invocation(Path.cwd(), query, args)
    return asyncio.run(entry.workflow().run(invocation, entry.approval(), host or RecordingHost()))


def preview(text, query=None, workspace=None, **args):
    entry = entry_of(text, workspace)
    return entry.workflow().preview(Invocation(Path.cwd(), query, args), entry.approval())
