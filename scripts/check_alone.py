#!/usr/bin/env python3
"""Fails if a source or header does not compile alone, which a unity build would hide.

Usage: scripts/check_alone.py BUILD_FOLDER FILE...
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INCLUDE = re.compile(r'^#include [<"]([^>"]+)[>"]', re.MULTILINE)


def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text())


def compilers_by_source(build: Path) -> dict[Path, list[str]]:
    """The compiler and flags of each source that the build compiles, in a unit or by itself."""
    compilers = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        file = Path(entry["file"])
        for source in includes_of(file) if file.parent.name == "Unity" else [str(file)]:
            compilers[Path(source).resolve()] = words[: words.index("-o")]
    return compilers


def errors_of(file: Path, compiler: list[str]) -> str:
    # Warnings are the build's business.
    words = [*compiler, "-fsyntax-only", "-w", "-xc++", str(file)]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    return f"{file} does not compile alone:\n{result.stderr}" if result.returncode != 0 else ""


def main() -> int:
    compilers = compilers_by_source(Path(sys.argv[1]))
    files = [Path(name).resolve() for name in sys.argv[2:]]
    checks = {file: compilers[file] for file in files if file in compilers}
    # A source that opens with a header has shown that it stands alone.
    shown = {Path(name).resolve() for file in checks for name in includes_of(file)[:1]}
    folders = {file.parent: compiler for file, compiler in checks.items()}
    for file in files:
        if file.suffix == ".h" and file not in shown and file.parent in folders:
            checks[file] = folders[file.parent]

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        errors = "".join(pool.map(errors_of, checks, checks.values()))
    print(errors, end="")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
