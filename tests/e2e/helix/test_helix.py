"""clients/helix/languages.toml in real Helix, on a terminal that a tmux of our own provides."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support.marks import one_step, source
from support.pipelines import echo, pipeline, step, val

CONFIG = Path(__file__).parents[3] / "clients" / "helix" / "languages.toml"


class Helix:
    def __init__(self, socket: Path) -> None:
        self._socket = socket

    def tmux(self, *words) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *words]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def open(self, name: str) -> None:
        self.tmux("new-session", "-d", "-x", "160", "-y", "50", "hx", name)
        self.sees(name)

    def press(self, *keys) -> None:
        self.tmux("send-keys", *keys)

    def sees(self, text: str, after=()) -> str:
        """Waits for `text`. It keeps pressing `after`, as Helix does not show when a server is ready."""
        deadline = time.monotonic() + 40
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            if after:
                self.press(*after)
            time.sleep(1 if after else 0.05)
        return screen

    def debug(self, keys: str, shows: str = "Toggle breakpoint") -> None:
        """The debugger's menu stays open, and closing it clears the status line."""
        self.press("Space", "G", *keys)
        self.sees(shows)
        self.press("Escape")
        while "Toggle breakpoint" in self.tmux("capture-pane", "-p"):
            time.sleep(0.05)

    def run(self, name: str) -> None:
        """Runs the pipeline on the emoji and the word after it."""
        self.press("%", "s", "😋 disk", "Enter")
        menu = self.sees(f"intently: {name}", after=["Space", "a"])
        offered = [line for line in menu.splitlines() if "intently: " in line]
        self.press(*["Down"] * [f"intently: {name}" in line for line in offered].index(True), "Enter")


@pytest.fixture
def helix(home, tmp_path_factory):
    folder = home.folder / ".config" / "helix"
    folder.mkdir(parents=True)
    shutil.copy(CONFIG, folder)
    home.file("notes.txt", "文本😋 disk full\n")
    editor = Helix(tmp_path_factory.mktemp("tmux") / "socket")
    yield editor
    editor.tmux("kill-server")


def test_a_program_gets_diagnostics(home, helix):
    home.file("p.ibci", 'print("文本😋" + typo)\n')
    helix.open("p.ibci")
    helix.sees("●")
    helix.press("]", "d", "d")
    helix.sees('print("文本😋" + )')


def test_hover_shows_the_prompt(home, helix):
    home.file("p.yaml", source(one_step("data: query_raw", action="'文本😋 explain {x}'")))
    helix.open("p.yaml")
    helix.press("/", "explain", "Enter")
    assert "文本😋 explain ‹" in helix.sees("Be brief.", after=["Space", "k"])


def test_replace_is_one_undo_step(home, helix):
    home.own(echo(name="aloud"))
    helix.open("notes.txt")
    helix.run("aloud")
    helix.sees("文本😋 DISK full")
    helix.press("u")
    helix.sees("文本😋 disk full")


def test_dialog_opens_the_result(home, helix):
    home.own(echo(name="aloud", output="dialog"))
    helix.open("notes.txt")
    helix.run("aloud")
    assert "aloud.md" in helix.sees("😋 DISK")


def test_input_is_typed_in_a_scratch_file(home, helix):
    asking = step("tag_out", "{wish}", "small", val("wish", "query_prompt"))
    home.own(pipeline(asking, name="aloud", api={"input": "query_prompt", "output": "dialog"}))
    helix.open("notes.txt")
    helix.run("aloud")
    helix.sees("input.txt")
    helix.press("i", "a wish")
    helix.press("Escape")
    helix.sees("NOR")
    helix.press(":w", "Enter")
    helix.sees("A WISH")


GREETING = {
    "p.yaml": pipeline(step("tag_out", "Greet me.", "small")),
    "p.ibci": "str greeting = @~ Greet me. ~\nprint(greeting)\n",
}


@pytest.mark.parametrize("name", GREETING)
def test_a_call_is_answered_in_the_debugger(home, model, helix, name):
    home.file(name, GREETING[name])
    helix.open(name)
    helix.press("/", "Greet me", "Enter")
    helix.debug("b")
    helix.press(f":debug-start file {name}", "Enter")
    helix.sees("stopped because of breakpoint")
    # Helix 25.07 selects no thread at a session's first stop.
    helix.debug("st", shows="▶")
    helix.debug("e")
    helix.debug("c", shows="Paused before a model call")
    helix.press(":debug-eval 'reply = Good day'", "Enter")
    helix.sees("The reply is set.")
    helix.debug("c", shows="Paused after a reply")
    helix.press("Space", "G", "v")
    assert "= Greet me." in helix.sees("= Good day")
    assert not model.requests
