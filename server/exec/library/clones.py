"""The files of git groups, cloned once for each URL and ref."""

import asyncio
import hashlib
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from ...analysis.errors import IntentlyError
from ...analysis.message_parts import edited
from ...analysis.messages import tr
from ..system.credentials import without_credentials
from ..system.files import rename
from ..system.processes import find_program
from ..system.settings import cache_folder
from ..system.tools import Finished, run_program

TIMEOUT_SECONDS = 300

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
# Git sets these for its hooks. If we inherited them, our checkout would change the user's repository.
_REPOSITORY_VARIABLES = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}


def clones_root() -> Path:
    return cache_folder() / "clones" / "v1"


def clone_folder(git: str, ref: str | None) -> Path:
    """Returns the clone's folder, which exists only when the clone is complete."""
    return clones_root() / hashlib.sha256(json.dumps([git, ref]).encode()).hexdigest()[:32]


async def ensure_clone(git: str, ref: str | None) -> Path:
    """Returns the folder of the clone. `ref` is a branch, tag or commit, or None for the default."""
    folder = clone_folder(git, ref)
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder.parent, ignore_cleanup_errors=True) as scratch:
            files = Path(mkdtemp(dir=scratch))
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await _check_out(git, ref, Path(scratch, "repository"), files)
            _publish(files, folder)
    except TimeoutError:
        raise _failure(
            git,
            tr(
                "it took more than {seconds} s. Check the network and retry",
                seconds=TIMEOUT_SECONDS,
            ),
        ) from None
    except OSError as error:
        raise _failure(
            git,
            tr(
                "{cause}. Check that {folder} can be written",
                cause=error.strerror,
                folder=folder.parent,
            ),
        ) from None
    return folder


async def _check_out(git: str, ref: str | None, repository: Path, files: Path) -> None:
    """Only the files are kept, because the repository's config holds the URL's password."""
    if find_program("git") is None:
        raise _failure(git, tr("git is not installed. Install it, or give the group a local `path`"))
    cloned = await _git("clone", "--quiet", "--bare", "--", git, str(repository))
    if not cloned.ok:
        raise _failure(
            git,
            tr(
                "{cause}. Check the group's `git` URL and the network. "
                "A private repository needs an SSH key or a git credential helper",
                cause=_reason(cloned),
            ),
        )
    place = (f"--git-dir={repository}", f"--work-tree={files}")
    commit = await _git(*place, "rev-parse", "--verify", "--end-of-options", f"{ref or 'HEAD'}^{{commit}}")
    if not commit.ok:
        if not ref:
            raise _failure(git, tr("it has no default branch. Set the group's `ref` to one that exists"))
        raise _failure(
            git,
            tr("it has no branch, tag or commit `{ref}`. Set the group's `ref` to one that exists", ref=ref),
        )
    written = await _git(*place, "checkout", "--quiet", "--force", "--detach", commit.output)
    if not written.ok:
        raise _failure(git, _reason(written))


def _publish(files: Path, folder: Path) -> None:
    try:
        rename(files, folder)
    except OSError:
        # Another run may have finished the same clone first, and its copy is as good as ours.
        if not folder.is_dir():
            raise


async def _git(*arguments: str) -> Finished:
    inherited = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    return await run_program("git", *arguments, environment=inherited | _NO_PROMPTS)


def _reason(finished: Finished) -> str:
    """Git names the cause first and follows it with general advice."""
    lines = [line for line in finished.complaint.splitlines() if not line.lower().startswith("warning:")]
    return lines[0].removeprefix("fatal: ").rstrip(". ") if lines else tr("git failed")


def _failure(git: str, cause: str) -> IntentlyError:
    cause = edited(cause, without_credentials)
    return IntentlyError(tr("Could not clone {url}: {cause}.", url=without_credentials(git), cause=cause))
