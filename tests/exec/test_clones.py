import asyncio
import os
import shutil
import subprocess

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.library import clones
from intently.exec.library.clones import clone_folder, clones_root, ensure_clone
from support.web_site import WebSite

REFS = "/a.git/info/refs?service=git-upload-pack"


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)


def git(folder, *arguments):
    identity = ("-c", "user.name=Ann", "-c", "user.email=ann@example.test")
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


def commit(folder, text):
    (folder / "действие.yaml").write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "-qm", text)


def content(clone):
    return (clone / "действие.yaml").read_text()


@pytest.fixture
def remote(tmp_path):
    folder = tmp_path / "remote"
    git(tmp_path, "init", "-qb", "main", folder)
    commit(folder, "first")
    git(folder, "tag", "-am", "release", "v1")
    git(folder, "checkout", "-qb", "feature/x")
    commit(folder, "branch")
    git(folder, "checkout", "-q", "main")
    commit(folder, "latest")
    return folder


@pytest.fixture
def site():
    with WebSite() as site:
        yield site


async def refusal(url, ref=None):
    with pytest.raises(IntentlyError) as raised:
        await ensure_clone(url, ref)
    assert list(clones_root().iterdir()) == []
    return str(raised.value)


def test_each_url_and_ref_has_its_own_folder_and_asking_creates_nothing():
    folders = {clone_folder(*key) for key in [("a", None), ("a", "None"), ("a", "bc"), ("ab", "c")]}
    assert len(folders) == 4
    assert {folder.parent for folder in folders} == {clones_root()}
    assert not clones_root().exists()


@pytest.mark.parametrize(("ref", "text"), [(None, "latest"), ("feature/x", "branch"), ("v1", "first")])
async def test_default_branch_other_branch_and_tag(remote, ref, text):
    clone = await ensure_clone(remote.as_uri(), ref)
    assert clone == clone_folder(remote.as_uri(), ref)
    assert content(clone) == text
    assert [file.name for file in clone.iterdir()] == ["действие.yaml"]


@pytest.mark.parametrize("digits", [8, 40])
async def test_a_commit(remote, digits):
    assert content(await ensure_clone(str(remote), git(remote, "rev-parse", "HEAD~")[:digits])) == "first"


async def test_a_clone_is_made_once(remote):
    await ensure_clone(remote.as_uri(), None)
    shutil.rmtree(remote)
    assert content(await ensure_clone(remote.as_uri(), None)) == "latest"


async def test_concurrent_runs_share_one_clone(remote):
    folders = await asyncio.gather(*(ensure_clone(remote.as_uri(), None) for _ in range(4)))
    assert set(folders) == set(clones_root().iterdir())
    assert content(folders[0]) == "latest"


async def test_inside_a_git_hook_the_users_repository_is_untouched(remote, monkeypatch):
    index = remote / ".git/index"
    before = index.read_bytes()
    monkeypatch.setenv("GIT_DIR", str(remote / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(index))
    assert content(await ensure_clone(remote.as_uri(), "v1")) == "first"
    assert index.read_bytes() == before


@pytest.mark.parametrize("ref", ["gone", "--all"])
async def test_a_ref_that_does_not_exist(remote, ref):
    assert f"no branch, tag or commit `{ref}`" in await refusal(remote.as_uri(), ref)


async def test_a_url_that_looks_like_an_option():
    assert "repository '--version' does not exist" in await refusal("--version")


async def test_a_dead_remote_keeps_its_password_out_of_the_message(site):
    message = await refusal(site.serve("/a.git", b"").replace("://", "://ann:hush@"))
    assert "not found. Check the group's `git` URL" in message
    assert "hush" not in message


async def test_a_private_remote_never_prompts(site, tmp_path, monkeypatch):
    askpass = tmp_path / "askpass"
    askpass.write_text('#!/bin/sh\ntouch "$0.asked"\n')
    askpass.chmod(0o755)
    monkeypatch.setenv("GIT_ASKPASS", str(askpass))
    monkeypatch.setenv("SSH_ASKPASS", str(askpass))
    site.serve(REFS, b"", {"WWW-Authenticate": "Basic"}, status=401)
    assert "prompts disabled" in await refusal(site.serve("/a.git", b""))
    assert not askpass.with_suffix(".asked").exists()


async def test_without_git(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in await refusal("remote")


async def test_a_remote_that_never_answers(site, monkeypatch):
    monkeypatch.setattr(clones, "TIMEOUT_SECONDS", 0.3)
    site.serve(REFS, b"", hang=True)
    assert "took more than 0.3 s" in await refusal(site.serve("/a.git", b""))


async def test_cancelling_ends_git_and_its_helpers(site):
    site.serve(REFS, b"", hang=True)
    task = asyncio.create_task(ensure_clone(site.serve("/a.git", b""), None))
    assert await asyncio.to_thread(site.hanging.wait, 30)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await asyncio.to_thread(site.hung_up.wait, 30)
    assert list(clones_root().iterdir()) == []
