"""Creates .venv in the checkout, with intently and the named extras. It is quick if nothing has changed.

`setup` and `setup.cmd` find a Python for it. Usage: environment.py EXTRA...
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON, PIP = (
    ("Scripts/python.exe", "Scripts/pip.exe") if sys.platform == "win32" else ("bin/python", "bin/pip")
)


def run(*command):
    """Standard input and output belong to the command that follows this script."""
    if status := subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(status)


def main():
    if not (VENV / PIP).exists():
        run(sys.executable, "-I", "-m", "venv", VENV)
    requirements = (ROOT / "pyproject.toml").read_bytes()
    for extra in sys.argv[1:]:
        # This is a copy of the installed requirements. When they change, the script installs again.
        stamp = VENV / f"installed-{extra}.toml"
        if not stamp.exists() or stamp.read_bytes() != requirements:
            print(f"Installing intently[{extra}] in {VENV}", file=sys.stderr, flush=True)
            install = ("-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
            run(VENV / PYTHON, *install, "--editable", f"{ROOT}[{extra}]")
            stamp.write_bytes(requirements)


if __name__ == "__main__":
    main()
