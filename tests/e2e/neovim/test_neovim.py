import json
import subprocess
from pathlib import Path

from support.home import COMMAND
from support.marks import one_step, source
from support.pipelines import echo


def test_the_main_job_needs_no_plugin(home, model):
    model.reply = lambda user: (
        user.upper() if user == "disk" else "true" if "full" in user and "storage" in user else "false"
    )
    home.own(echo())
    pipeline = home.file("p.yaml", source(one_step("data: query_raw", action="'文本😋 {x} {typo}'")))
    log = home.file("app.log", "文本😋 disk full\r\nall well\r\n")
    script = Path(__file__).with_name("without_config.lua")
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-n", "-l", script, pipeline, log, *COMMAND, "serve"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    kept = ["`" * 16 + "text", "文本😋 disk full", "`" * 16]
    assert json.loads(done.stdout) == ["{typo}", "文本😋 DISK full", "文本😋 disk full", kept]
