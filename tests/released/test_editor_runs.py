"""Runs that a released version made with samples, or with an image that we now prepare, still replay."""

import io
import json
import shutil
from base64 import b64decode
from pathlib import Path

import pytest
from PIL import Image

from intently.exec.system.settings import state_folder

RELEASE = Path(__file__).parent / "1e1d943-samples"
RECORDED_AT = b"/srv/demo/project"
IDS = {
    summary["title"]: summary["id"]
    for path in RELEASE.glob("state/traces/*/*")
    for summary in [json.loads(path.read_bytes().splitlines()[0])]
}


@pytest.fixture(autouse=True)
def restored(home):
    shutil.copytree(RELEASE / "project", home.project, dirs_exist_ok=True)
    shutil.copytree(RELEASE / "state", state_folder())
    for path in state_folder().glob("traces/*/*"):
        path.write_bytes(path.read_bytes().replace(RECORDED_AT, bytes(home.project)))


def test_the_cases_replay(home, model):
    assert home.run("test", "cases").stdout.endswith("\n4 passed\n") and not model.requests


@pytest.mark.parametrize("title", ["chain", "command", "dish", "icon"])
def test_a_trace_replays_as_a_case(home, title):
    assert home.run("trace", IDS[title], "--save", "saved.case.yaml").returncode == 0
    assert home.run("test", "saved.case.yaml").stdout == "passed saved.case.yaml\n1 passed\n"


def test_a_case_still_checks_the_step_that_a_sample_now_skips(home):
    home.file("chain.yaml", (home.project / "chain.yaml").read_text().replace("First", "Early"))
    assert "The prompt of `tag_a` has changed." in home.run("test", "cases/chain.case.yaml").stdout


def test_a_case_that_is_recorded_afresh_follows_todays_rules(home, model):
    assert home.run("test", "--update", "cases/chain.case.yaml").returncode == 0
    assert [request.user for request in model.requests] == ["Third my sample"]
    assert "version1" not in (home.project / "cases" / "chain.case.yaml").read_text()


def test_a_real_model_gets_the_image_with_a_background(home, model):
    assert home.run("test", "--update", "cases/icon.case.yaml").returncode == 0
    (sent,) = model.requests[0].images
    assert Image.open(io.BytesIO(b64decode(sent))).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
