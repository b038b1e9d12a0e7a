import os
from pathlib import Path

from intently.exec.system.files import write_file


def test_a_replaced_file_keeps_its_owner_as_far_as_the_user_may_give_it_away(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), max([os.getgid(), *os.getgroups()]))
    os.chown(path, *owner)
    write_file(path, "new")
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == ("new", *owner)


def test_the_draft_of_a_private_file_is_private_while_it_is_written(tmp_path, monkeypatch):
    path, modes, write = tmp_path / "a.txt", [], Path.write_bytes
    path.touch(0o600)
    monkeypatch.setattr(
        Path, "write_bytes", lambda one, data: (write(one, data), modes.append(one.stat().st_mode & 0o777))
    )
    write_file(path, "secret")
    assert modes == [0o600]
