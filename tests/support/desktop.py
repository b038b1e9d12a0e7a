"""Acts as the user of the X server that DISPLAY names."""

import shutil
import subprocess
import time

XCLIP = ("xclip", "-selection", "clipboard")
# These are looked up now, because tests later narrow the PATH to one capture tool.
MAIM, XDOTOOL = (shutil.which(name) or name for name in ("maim", "xdotool"))

# The tools read the pointer once a frame, so the simulated drag must not be faster than that.
DRAG_100_BY_60 = " sleep 0.3 ".join(
    ["mousemove 20 20", "mousedown 1", "mousemove 60 50", "mousemove 120 80", "mouseup 1"]
)
ESCAPE = "sleep 0.3 keydown Escape sleep 0.3 keyup Escape"


def eventually(probe):
    """Returns the first true result.

    It has its own deadline, because a test's timeout cannot end a wait in another thread.
    """
    deadline = time.monotonic() + 60
    while not (result := probe()):
        assert time.monotonic() < deadline, "what the test waited for never happened"
        time.sleep(0.02)
    return result


def paste(kind="UTF8_STRING"):
    return subprocess.run([*XCLIP, "-out", "-target", kind], capture_output=True).stdout


def copy(data, kind="UTF8_STRING"):
    quiet = subprocess.DEVNULL
    subprocess.run([*XCLIP, "-target", kind], input=data, stdout=quiet, stderr=quiet, check=True)
    eventually(lambda: paste(kind) == data)


def screen():
    """A picture of the screen with the pointer in it."""
    return subprocess.check_output([MAIM, "--format", "bmp"])


def use_capture_tool(idle_screen, steps):
    """Waits for the pointer to become a crosshair, then performs xdotool's `steps`."""
    eventually(lambda: screen() != idle_screen)
    subprocess.run([XDOTOOL, *steps.split()], check=True)
