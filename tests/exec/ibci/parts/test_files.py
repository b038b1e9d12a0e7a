import os

import pytest

from intently.analysis.errors import Declined
from intently.exec.ibci.child.sandbox import Sandbox
from intently.exec.ibci.child.stdlib.file_module import Files
from intently.exec.ibci.faults import Fault


class Project:
    """The entry file is in `root/app`, and `outside.txt` lies beside the root."""

    def __init__(self, folder):
        self.root = folder / "root"
        self.app = self.root / "app"
        self.app.mkdir(parents=True)
        self.outside = folder / "outside.txt"
        self.outside.write_text("TODO: private")
        self.asked, self.buffers, self.declines = [], {}, False
        self.sandbox = Sandbox(self.app, self.root, lambda path: path.name == "protected.txt")
        self.warnings = []
        self.file = Files(
            self.sandbox, self.approve, self.buffers.get, self.buffers.__setitem__, self.warnings.append
        )

    def approve(self, action):
        self.asked.append(action)
        if self.declines:
            raise Declined

    def put(self, name, data):
        path = self.app / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve())


def test_write_read_and_remove(project):
    file, path = project.file, project.root / "a.txt"
    file.write("../a.txt", "a longer text")
    file.write("../a.txt", "é\n")
    assert path.read_bytes() == "é\n".encode()
    assert (file.read("../a.txt"), file.get_file_size("../a.txt"), file.exists("../a.txt")) == (
        "é\n",
        3,
        True,
    )
    file.remove("../a.txt")
    file.remove("../a.txt")
    assert not path.exists()
    assert project.asked == [f"write {path}", f"write {path}", f"remove {path}"]


def test_nothing_changes_if_the_user_declines(project):
    path = project.put("a.txt", b"old")
    project.declines = True
    with pytest.raises(Declined):
        project.file.write("a.txt", "new")
    with pytest.raises(Declined):
        project.file.remove("a.txt")
    assert path.read_text() == "old"


def test_an_open_buffer_stands_for_its_file(project):
    path = project.put("a.txt", b"saved")
    project.buffers[path] = "typed"
    assert project.file.read("a.txt") == "typed"
    project.file.write("a.txt", "é")
    assert (project.buffers[path], path.read_text(), project.file.get_file_size("a.txt")) == ("é", "saved", 2)


@pytest.mark.parametrize("data", [b"a \n\nc\fd\n", b"\xef\xbb\xbfa \r\n\r\nc\fd", b"a \r\rc\fd\r"])
def test_lines_however_the_file_was_saved(project, data):
    project.put("a.txt", data)
    assert project.file.get_line_count("a.txt") == 3
    assert project.file.read_lines_range("a.txt", 0, 99) == ["a", "", "c\fd"]
    assert project.file.read_lines_range("a.txt", 2, 2) == [""]
    assert project.file.read_lines_range("a.txt", 1, -1) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("missing", "does not exist"), ("latin", "Save it as UTF-8"), ("pipe", "not a regular")],
)
def test_an_unreadable_file(project, name, message):
    project.put("latin", b"\xe9")
    os.mkfifo(project.app / "pipe")
    with pytest.raises(Fault, match=message):
        project.file.read(name)
    assert project.file.get_line_count(name) == 0


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(
    "old", ["a\r\nb\r\n", "\ufeffa\r\n\r\nb", "\ufeffa\nb\n", "a\rb\r", "a\nx\r\nx\nb\r\ny\rz\r\n", "\ufeffb"]
)
def test_reading_and_writing_keeps_line_ends_and_the_bom(project, old, is_open):
    path = project.put("a.txt", old.encode())
    if is_open:
        project.buffers[path] = old
    project.file.write("a.txt", project.file.read("a.txt").replace("b", "é"))
    assert project.buffers.get(path, path.read_bytes().decode()) == old.replace("b", "é")


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ("a\r\n", "a\r\nb\n", "a\r\nb\r\n"),
        ("a\n", "a\r\n", "a\r\n"),
        ("\ufeffa", "\ufeffb", "\ufeffb"),
        ("a\rb\n\n", "a\n\n", "a\r\r"),
    ],
)
def test_what_a_program_writes_is_neither_doubled_nor_lost(project, old, text, new):
    path = project.put("a.txt", old.encode())
    project.file.write("a.txt", text)
    assert path.read_bytes().decode() == new


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_in_another_encoding_gets_a_warning_but_a_binary_file_does_not(project, encoding):
    project.put("a.txt", "TODO: the café\n".encode(encoding))
    project.put("b.png", b"\x89PNG\0\0")
    assert project.file.search_in_files(".", "TODO", []) == []
    assert [project.file.get_line_count(name) for name in ("a.txt", "b.png", "missing")] == [0, 0, 0]
    search, count = project.warnings
    assert "1 file that cannot be read as UTF-8 text: a.txt." in search
    assert "a.txt: it is not UTF-8" in count


def test_a_missing_folder_is_not_made(project):
    with pytest.raises(Fault, match="folder does not exist"):
        project.file.write("new/a.txt", "")
    with pytest.raises(Fault, match="is not a folder"):
        project.file.list_files_recursive("new", [])
    assert project.file.get_file_size("new/a.txt") == -1


def test_listing_and_searching(project):
    project.put("src/b.py", b"x = 1\n  # TODO: one \nTODOS\n")
    project.put("src/deep/a.go", b"// TODO two")
    project.put("src/notes.md", b"TODO: no source")
    project.put("src/binary.py", b"\xff TODO: unreadable")
    (project.app / "src/link.py").symlink_to(project.outside)
    file = project.file
    assert file.list_files_recursive("src", [".go", ".md"]) == ["notes.md", "deep/a.go"]
    assert file.list_files_recursive("src", []) == ["b.py", "binary.py", "notes.md", "deep/a.go"]
    assert file.search_in_files("src", r"= \d", [".py"]) == [{"path": "b.py", "line": 1, "content": "x = 1"}]
    assert file.find_todos("src") == [
        {"path": "b.py", "line": 2, "content": "# TODO: one"},
        {"path": "deep/a.go", "line": 1, "content": "// TODO two"},
    ]


@pytest.mark.parametrize("regex", ["(", "a{99999999999999999999}", "(?a)(?u)a"])
def test_a_bad_regex_is_a_fault(project, regex):
    with pytest.raises(Fault, match="regex is not valid"):
        project.file.search_in_files(".", regex, [])


@pytest.mark.parametrize(
    "path", ["../../outside.txt", "{outside}", "link", "up/outside.txt", "up/root/../outside.txt"]
)
def test_a_path_outside_the_root_is_refused_until_access_is_requested(project, path):
    (project.app / "link").symlink_to(project.outside)
    (project.app / "up").symlink_to(project.outside.parent)
    file, path = project.file, path.format(outside=project.outside)
    for use in (
        file.read,
        file.get_line_count,
        file.get_file_size,
        file.find_todos,
        lambda p: file.write(p, ""),
    ):
        with pytest.raises(Fault, match="outside the project root"):
            use(path)
    file.remove(path)
    assert (file.exists(path), project.asked) == (False, [])
    project.sandbox.is_open = True
    assert file.read(path) == "TODO: private"


def test_a_folder_whose_name_starts_like_the_root_is_outside(project):
    with pytest.raises(Fault, match="outside the project root"):
        project.sandbox.path("../../root2/a.txt")


@pytest.mark.parametrize("path", ["loop/../link", "loop/../loop/../link", "loop/../other/../link"])
def test_a_loop_of_links_cannot_escape_the_root(project, path):
    (project.app / "loop").symlink_to("loop")
    (project.app / "other").symlink_to("loop/../link")
    (project.app / "link").symlink_to(project.outside)
    with pytest.raises(Fault, match=r"not a valid path|outside the project root"):
        project.file.read(path)


def test_a_link_that_loops_back_to_itself_cannot_escape_the_root(project):
    (project.app / "out").symlink_to(project.outside.parent)
    (project.app / "loop").symlink_to("loop/../out")
    with pytest.raises(Fault, match=r"not a valid path|outside the project root"):
        project.file.read("loop/outside.txt")


def test_removing_a_link_keeps_its_target(project):
    target = project.put("a.txt", b"")
    (project.app / "link").symlink_to(target)
    project.file.remove("link")
    assert list(project.app.iterdir()) == [target]


@pytest.mark.parametrize(
    "name",
    ["../plugins/p/a.py", "../.ibci/plugins/a.py", "IBCI_modules/a.py", "shared/a.py", "protected.txt"],
)
def test_plugins_and_protected_files_can_be_read_but_never_changed(project, name):
    path = project.put(name, b"old")
    (project.root / "plugins").mkdir(exist_ok=True)
    (project.root / "plugins/linked").symlink_to(project.app / "shared")
    project.sandbox.is_open = True
    with pytest.raises(Fault, match="no program may change"):
        project.file.write(name, "new")
    project.file.remove(name)
    assert project.file.read(name) == path.read_text() == "old"


def test_a_project_inside_a_folder_named_plugins_may_write(tmp_path):
    project = Project(tmp_path.resolve() / "plugins")
    project.file.write("a.txt", "new")
    assert (project.app / "a.txt").read_text() == "new"
