"""`scan`: the files of a folder, as git would see them."""

from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr


def files_below(folder: Path) -> list[str]:
    """Returns the canonical paths of the files, in code-point order.

    Links are skipped, so the walk cannot loop or leave the folder.
    """
    import rignore

    try:
        if not folder.is_dir():
            raise IntentlyError(
                tr("Could not scan {folder}: it is not a folder. Check the path.", folder=folder)
            )
        root = folder.resolve()
        in_repository = any((above / ".git").exists() for above in (root, *root.parents))
        entries = rignore.walk(
            root,
            # Outside a repository, the folder's own .gitignore files apply, but those of its parents do not.
            require_git=in_repository,
            read_parents_ignores=in_repository,
            read_global_git_ignore=False,
            read_ignore_files=False,
            follow_links=False,
            # The walker's own rule for hidden files is not enough, because a line such as `!.env` overrides
            # it.
            overrides=["!.*"],
        )
        return sorted(str(entry) for entry in entries if not entry.is_symlink() and entry.is_file())
    except ValueError:
        raise IntentlyError(
            tr(
                "Could not scan {folder}: a name in it is not UTF-8. "
                "Rename that file, or put it in .gitignore.",
                folder=folder,
            )
        ) from None
    except OSError as error:
        raise IntentlyError(
            tr(
                "Could not scan {folder}: {error}. Fix that, or scan another folder.",
                folder=folder,
                error=error,
            )
        ) from None
