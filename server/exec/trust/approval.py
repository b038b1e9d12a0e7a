"""The user's approval of one workflow. Code from a workspace needs it once, before its first effect."""

from hashlib import sha256
from pathlib import Path

from ...analysis.errors import Declined, IntentlyError
from ...analysis.message_parts import edited
from ...analysis.messages import joined, tr
from ..host import Host, NobodyToAsk, Question
from ..system.paths import exists, is_on_another_host, real, shown
from ..system.settings import state_folder


class NeedsApproval(IntentlyError):
    """Its message says what needs approval, such as `read /etc/hosts`."""


def _indented(action: str) -> str:
    return action.rstrip().replace("\n", "\n    ")


class Approval:
    """`workspace` is None for a workflow that the user has chosen, which runs without a question."""

    def __init__(self, name: str, path: Path, source: str, workspace: Path | None) -> None:
        self._name = name
        self._path = path
        self._workspace = real(workspace) if workspace else None
        self._fingerprint = sha256(f"{path}\0{source}".encode(errors="surrogatepass")).hexdigest()
        self._is_waived = False
        self._is_child = False
        self.is_granted = workspace is None or exists(self._marker)

    @property
    def guards_workspace(self) -> bool:
        return self._workspace is not None

    def waive(self) -> None:
        """Grants the approval for this run only, and for every workflow that this run starts."""
        self.is_granted = self._is_waived = True

    def _pass_waiver_to(self, other: "Approval") -> "Approval":
        if self._is_waived:
            other.waive()
        return other

    def for_child(self, path: Path, source: str) -> "Approval":
        """Makes the approval for a program that this run starts. The parent's approval does not cover it."""
        approval = Approval(path.stem, path, source, self._workspace or path.parent)
        approval._is_child = True
        return self._pass_waiver_to(approval)

    def for_pipeline(self, own: "Approval") -> "Approval":
        """Returns the approval for a pipeline that this run starts. `own` is what it needs when run alone.

        A program without approval chooses the pipeline's input, so even a trusted pipeline must then ask.
        The answer covers only this program with this pipeline.
        """
        if self.is_granted or not own.is_granted:
            return self._pass_waiver_to(own)
        return Approval(self._name, self._path, self._fingerprint + own._fingerprint, self._workspace)

    @property
    def _marker(self) -> Path:
        # Each approval has its own file, so that two runs never overwrite each other.
        return state_folder() / "approvals" / "v1" / self._fingerprint

    def require(self, action: str) -> None:
        if not self.is_granted:
            raise NeedsApproval(action)

    def require_to_look(self, path: Path, directory: Path) -> None:
        """Call it before any use of a path that the workflow names, even a check that it exists."""
        if is_on_another_host(path, directory, self._workspace or directory):
            self.require(tr("read {path}, outside the workspace", path=path))

    def require_to_read(self, path: Path) -> None:
        if self._workspace and not self.is_granted:
            path = real(path)
            if not path.is_relative_to(self._workspace):
                raise NeedsApproval(tr("read {path}, outside the workspace", path=path))

    def _how_to_approve(self, detail: str) -> str:
        if self._is_child:
            return tr(
                "`{name}` is run by another program, and needs your approval to do this:\n{detail}\n"
                "Run it in a terminal to be asked, or pass --yes, "
                "or grant `net` or `external_access` in the policy that starts it.",
                name=self._name,
                detail=detail,
            )
        return tr(
            "`{name}` comes from this workspace, and needs your approval to do this:\n{detail}\n"
            "Run it in a terminal to be asked, or pass --yes, or name its file: intently run {path}",
            name=self._name,
            detail=detail,
            path=shown(self._path),
        )

    async def ask(self, host: Host, actions: list[str]) -> None:
        """Asks the user and stores the approval. Raises if the user declines or cannot be asked."""
        name, path = self._name, shown(self._path)
        text = tr(
            "`{name}` is run by another program ({path}). "
            "Allow it to do this, now and until its file changes?"
            if self._is_child
            else "`{name}` comes from this workspace ({path}). "
            "Allow it to do this, now and until its file changes?",
            name=name,
            path=path,
        )
        detail = joined("\n", ("- " + edited(action, _indented) for action in actions))
        try:
            is_allowed = await host.confirm(Question("trust", name, text, detail))
        except NobodyToAsk:
            raise IntentlyError(self._how_to_approve(detail)) from None
        if not is_allowed:
            raise Declined(tr("`{name}` was not allowed to run.", name=self._name))
        self.is_granted = True
        try:
            self._marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._marker.write_text(f"{self._path}\n", encoding="utf-8", errors="replace")
        except OSError as error:
            host.warn(
                tr(
                    "The approval could not be saved in {folder}: {cause}.",
                    folder=self._marker.parent,
                    cause=error.strerror,
                )
            )
