import shlex
import subprocess

import pytest

from intently import __version__
from intently.cli.commands import COMMANDS
from support.home import COMMAND, write
from support.pipelines import echo


def test_help_and_version(home):
    home.own(echo())
    home.own("version: 0.0.2\nname: [", "broken.yaml")
    listing = home.run().stdout
    assert all(word in listing for word in ("demo", "log-filter", "broken", "error"))
    assert home.run("-V").stdout == home.run("--version").stdout == f"intently {__version__}\n"
    assert "-f, --arg_file PATH" in home.run("log-filter", "--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(home, command):
    done = home.run(command, "--help")
    assert (done.returncode, done.stdout.startswith(f"usage: intently {command}")) == (0, True)


def test_the_variables_move_config_and_actions(home, monkeypatch):
    monkeypatch.setenv("VIBE_ACTION_PATH", str(home.file("mine/a.yml", echo()).parent))
    monkeypatch.setenv("VIBE_CONFIG", str(home.config.rename(home.folder / "moved.yaml")))
    monkeypatch.setenv("VIBE_TEST", "1")
    monkeypatch.setenv("INTENTLY_TRACES", "off")
    done = home.run("demo", "hi")
    assert (done.stdout, done.stderr) == ("HI\n", "")
    assert "log-filter" not in home.run().stdout
    assert sorted(path.name for path in home.folder.rglob("*")) == [".vibe-action", "moved.yaml"]


def test_without_a_config_ollama_is_found_and_nothing_is_written(home):
    home.config.unlink()
    done = home.run("grammar", "hi")
    assert "HI" in done.stdout
    assert "scripted" in done.stderr
    assert list(home.config.parent.iterdir()) == []


def test_init_writes_a_config_whose_examples_are_valid_and_never_overwrites(home):
    home.config.unlink()
    assert home.run("init").returncode == 0
    assert home.run("check", home.config).stdout == ""
    uncommented = home.config.read_text().replace("\n#  ", "\n  ")
    write(home.config, uncommented)
    assert (home.run("check", home.config).stdout, "Nodes:     3" in home.run("status").stdout) == ("", True)
    assert (home.run("init").returncode, home.config.read_text()) == (1, uncommented)


def test_doctor_says_what_to_fix(home):
    assert home.run("doctor").returncode == 0
    home.configure(
        cluster=[home.node, home.node | {"model": "absent"}],
        groups=[{"name": "g", "about": "a", "path": "/nope"}],
    )
    done = home.run("doctor")
    failures = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert (done.returncode, len(failures), "ollama pull absent" in failures[0]) == (1, 2, True)


def test_a_git_group_is_cloned_at_its_first_run_and_again_after_clean(home, repository):
    url = repository({"sub/a.yaml": echo("value"), "other.yaml": echo(name="outside")})
    home.configure(groups=[{"name": "team", "about": "Ours", "git": url, "ref": "main", "path": "/sub/"}])
    for words in ([], ["status"], ["check", "."], ["preview", "team", "demo"], ["doctor"]):
        home.run(*words)
    assert not (home.folder / ".cache").exists()
    assert ["Cloning" in home.run("team", "demo", "hi").stderr for _ in range(2)] == [True, False]
    assert home.run("run", "team", "demo", "hi").stdout == "hi\n"
    assert "outside" not in home.run("team").stdout
    assert "Did you mean `team demo`?" in home.run("demo").stderr
    home.run("clean")
    assert "Cloning" in home.run("team").stderr


def test_a_dead_remote_disables_only_its_group(home):
    home.configure(groups=[{"name": "team", "about": "Ours", "git": (home.folder / "gone").as_uri()}])
    done = home.run("team", "demo")
    assert (done.returncode, "Could not clone" in done.stderr) == (1, True)
    assert home.run("grammar", "hi").returncode == 0


def test_a_group_found_relative_to_the_project_needs_approval(home):
    home.configure(groups=[{"name": "team", "about": "Ours", "path": "./flows"}])
    home.file("flows/a.yaml", echo("cmd", "echo {text}"))
    assert "needs your approval" in home.run("team", "demo", "hi").stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("intently log", "log-filter"),
        ("intently run --yes log-filter --a", "--arg_file"),
        ("intently check --format g", "github"),
        ("intently check . --ig", "--ignore"),
        ("intently run --rec", "--record"),
        ("intently run --record a.case.yaml log-filter --a", "--arg_file"),
        ("intently preview --pl", "--plan --plugin"),
        ("intently test --live --role v", "vision"),
        ("intently completion z", "zsh"),
    ],
)
def test_bash_completes(home, typed, offered):
    script = (
        f'intently() {{ {shlex.join(COMMAND)} "$@"; }}; eval "$(intently completion bash)"; '
        f'COMP_WORDS=({typed}); COMP_CWORD={len(typed.split()) - 1}; _intently; echo "${{COMPREPLY[*]}}"'
    )
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == f"{offered}\n"


def test_the_list_says_why_a_projects_pipeline_with_a_starters_name_is_missing(home):
    home.in_workspace(echo(name="explain"))
    done = home.run()
    assert done.returncode == 0
    assert "theirs.yaml is not listed. The starter has the name `explain` and wins." in done.stderr
