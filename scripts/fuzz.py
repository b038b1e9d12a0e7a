"""Fuzzes with atheris: `python scripts/fuzz.py pipeline|program|chain|handlers [libFuzzer's options]`."""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["intently"]):
    from support.fuzzing import TARGETS

    check, seeds = TARGETS[sys.argv[1]]
    # Most modules are imported at their first use, and must be instrumented too.
    for seed in seeds:
        check(seed)

with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds):
        Path(corpus, str(number)).write_text(seed, encoding="utf-8")
    options = [sys.argv[0], "-timeout=20", "-max_len=3000", *sys.argv[2:], corpus]
    atheris.Setup(options, lambda data: check(data.decode(errors="replace")))
    atheris.Fuzz()
