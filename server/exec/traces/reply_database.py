"""The SQLite database of replies. Each reply is committed as it arrives, so a killed run loses none."""

import os
import sqlite3
import time
from pathlib import Path
from typing import NamedTuple

from ..system.settings import state_folder

MAX_BYTES = 500_000_000
_CHECKED_EVERY_BYTES = 2_000_000
_ROW_BYTES = 200
_BUSY_SECONDS = 5
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
-- A checkpoint waits for the disk and holds up all requests, so we let the log grow to 40 MB first.
PRAGMA wal_autocheckpoint = 10000;
CREATE TABLE IF NOT EXISTS replies (
    workflow, request, turn, model, node, answer, reasoning, temperature, run, is_rejected DEFAULT 0,
    UNIQUE (workflow, request, turn, model)
);
CREATE TABLE IF NOT EXISTS open_runs (run PRIMARY KEY, workflow, pid);
"""


class StoredReply(NamedTuple):
    model: str | None
    node: str | None
    answer: str
    reasoning: str
    temperature: float | None
    """The step's own temperature, if it has one."""


def database_path() -> Path:
    return state_folder() / "replies" / "v1" / "replies.sqlite"


def delete_database() -> None:
    for path in database_path().parent.glob("replies.sqlite*"):
        path.unlink(missing_ok=True)


class ReplyDatabase:
    """One run's connection. It sees only the replies of its own workflow."""

    def __init__(self, workflow: str) -> None:
        self._workflow = os.fsencode(workflow)
        self._run = f"{time.time_ns()}-{os.getpid()}"
        self._unchecked_bytes: int | None = None
        """It is None until this run has stored a reply."""
        path = database_path()
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)
        try:
            path.chmod(0o600)
            self._create_tables()
        except BaseException:
            self._connection.close()
            raise

    def _create_tables(self) -> None:
        """SQLite does not wait for a lock while it switches a new database to WAL, so we try again."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._connection.executescript(_SCHEMA)
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def put(self, request: bytes, turn: int, reply: StoredReply) -> None:
        execute = self._connection.execute
        if self._unchecked_bytes is None:
            execute("INSERT INTO open_runs VALUES (?, ?, ?)", (self._run, self._workflow, os.getpid()))
            self._unchecked_bytes = _CHECKED_EVERY_BYTES
        if self._unchecked_bytes >= _CHECKED_EVERY_BYTES:
            self._make_room()
            self._unchecked_bytes = 0
        row = (self._workflow, request, turn, *reply, self._run)
        execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
        self._unchecked_bytes += len(reply.answer) + len(reply.reasoning) + _ROW_BYTES

    def _make_room(self) -> None:
        """Deletes the oldest replies. SQLite uses their pages again, so the file stops growing."""
        execute = self._connection.execute
        used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
        used += "pragma_freelist_count, pragma_page_size"
        oldest = "DELETE FROM replies WHERE rowid IN (SELECT rowid FROM replies ORDER BY rowid LIMIT 50)"
        while execute(used).fetchone()[0] > MAX_BYTES and execute(oldest).rowcount:
            pass

    def find(self, request: bytes, turn: int) -> list[StoredReply]:
        """Returns each model's reply, the newest first."""
        rows = self._connection.execute(
            "SELECT model, node, answer, reasoning, temperature FROM replies "
            "WHERE workflow = ? AND request = ? AND turn = ? AND NOT is_rejected ORDER BY rowid DESC",
            (self._workflow, request, turn),
        )
        return [StoredReply(*row) for row in rows]

    def set_rejected(self, request: bytes, turn: int, model: str | None, is_rejected: bool) -> None:
        self._connection.execute(
            "UPDATE replies SET is_rejected = ? WHERE workflow = ? AND request = ? AND turn = ? AND "
            "model = ?",
            (is_rejected, self._workflow, request, turn, model),
        )

    def has_replies(self) -> bool:
        query = "SELECT 1 FROM replies WHERE workflow = ? LIMIT 1"
        return self._connection.execute(query, (self._workflow,)).fetchone() is not None

    def take_killed_runs(self) -> int:
        """Returns how many replies the runs have left whose process is gone.

        Each run is counted only once.
        """
        execute, count = self._connection.execute, 0
        for run, pid in execute(
            "SELECT run, pid FROM open_runs WHERE workflow = ?", (self._workflow,)
        ).fetchall():
            import psutil

            if not psutil.pid_exists(pid):
                kept = "SELECT count(*) FROM replies WHERE workflow = ? AND run = ? AND NOT is_rejected"
                count += execute(kept, (self._workflow, run)).fetchone()[0]
                execute("DELETE FROM open_runs WHERE run = ?", (run,))
        return count

    def close(self) -> None:
        try:
            if self._unchecked_bytes is not None:
                self._connection.execute("DELETE FROM open_runs WHERE run = ?", (self._run,))
        finally:
            self._connection.close()
