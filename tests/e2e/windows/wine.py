"""Runs this folder's tests with Windows' own Python and wheels, under Wine. Its arguments go to pytest.

All that it installs is kept in `.components/windows`.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FOLDER = ROOT / ".components" / "windows"
VERSION = "3.11"
PYTHON = FOLDER / VERSION / "python.exe"
# MSYS2's shell is the one that Git for Windows has.
SHELL = FOLDER / "msys2" / "Library" / "usr" / "bin" / "sh.exe"
UV = FOLDER / "uv" / "bin" / "uv"


def run(*command, **options):
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, **options)


def from_conda(prefix, program, *words):
    if not program.exists():
        create = ("micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge")
        run(*create, "--prefix", FOLDER / prefix, *words, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})


def install():
    from_conda(VERSION, PYTHON, "--platform", "win-64", f"python={VERSION}")
    from_conda("msys2", SHELL, "--platform", "win-64", "m2-bash")
    from_conda("uv", UV, "uv")
    # pip would choose the dependencies of the system that it runs on.
    run(
        *(UV, "pip", "install", "--quiet", "--python", sys.executable, "--reinstall-package", "intently"),
        *("--python-platform", "windows", "--python-version", VERSION),
        *("--target", PYTHON.parent / "Lib" / "site-packages", f"{ROOT}[dev,local]"),
    )


def add_random_numbers():
    """Wheels built with Rust need a library that Wine 8 lacks. Its one function has an older name."""
    library = FOLDER / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        exports = FOLDER / "exports.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run("ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", library, exports)


def main():
    install()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ |= {
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        # With no debugger, a crash ends its process. NumPy needs Microsoft's C library, which conda has.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
        "WINEPATH": f"Z:{SHELL.parent}".replace("/", "\\"),
        # Wine needs it for file names. Windows' code page is then 1252.
        "LC_ALL": "C.UTF-8",
        # The tests must not touch the clipboard of the developer's desktop.
        "DISPLAY": "",
        "WAYLAND_DISPLAY": "",
    }
    try:
        # Wine's own services would inherit our output, and hold it open.
        run("wine", "winecfg", "-v", "win10", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        add_random_numbers()
        words = ["wine", PYTHON, "-m", "pytest", "--timeout", "300", "tests/e2e/windows", *sys.argv[1:]]
        # Python cannot start under Wine if its output is a file, so it gets a pipe.
        copier = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
        with copier.stdin as pipe:
            return subprocess.call(words, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)
    finally:
        # This ends only the processes of our prefix.
        subprocess.run(["wineserver", "--kill"], check=False)
        subprocess.run(["wineserver", "--wait"], check=False)


if __name__ == "__main__":
    sys.exit(main())
