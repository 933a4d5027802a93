#!/usr/bin/env python3
"""Fails on an include against the layers, on a cycle of includes between folders, and on two types
of one name, whose inline functions the linker would mix up without a word.

Usage: scripts/check_layers.py [ROOT]
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# Each may include itself and those before it. `include` holds the library's umbrella header.
LAYERS = ["sw", "models", "tb", "include", "app", "python", "tests"]

# Headers, by how their paths start, and the only folders that may include them.
RESTRICTED = {
    ("systemc", "sysc/", "tlm"): LAYERS[1:],
    ("bzlib.h", "CLI/", "graphviz/", "nlohmann/", "pugixml", "toml++/", "zlib.h"): ["app", "tests"],
    ("pybind11/", "Python.h"): ["python"],
    ("models/fast/",): ["models/fast", "models/engines", "tests/models/fast"],
}

SUFFIXES = {".h", ".cpp", ".cc", ".inc"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
PRIVATE = re.compile(r"^namespace \{.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
TYPE = re.compile(r"^(?:class|struct) (?:alignas\(\d+\) )?([\w:]*\w)\b[^;<\n]*\{", re.MULTILINE)


@dataclass(frozen=True)
class Include:
    file: PurePosixPath
    line: int
    header: PurePosixPath

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: includes {self.header}"

    def is_ours(self) -> bool:
        return self.header.parts[0] in LAYERS


def sources_below(root: Path) -> list[Path]:
    files = [file for layer in LAYERS for file in (root / layer).rglob("*")]
    return sorted(file for file in files if file.suffix in SUFFIXES)


def includes_below(root: Path) -> Iterator[Include]:
    for file in sources_below(root):
        for number, text in enumerate(file.read_text().splitlines(), 1):
            if match := INCLUDE.match(text):
                # The compiler looks beside the file first.
                beside = (file.parent / match[1]).resolve()
                header = beside.relative_to(root) if beside.is_file() else match[1]
                yield Include(PurePosixPath(file.relative_to(root)), number, PurePosixPath(header))


def broken_rules(include: Include) -> Iterator[str]:
    layer, target = include.file.parts[0], include.header.parts[0]
    if include.is_ours() and LAYERS.index(target) > LAYERS.index(layer):
        yield f"{include}, but {layer}/ is below {target}/"
    for prefixes, folders in RESTRICTED.items():
        is_allowed = any(include.file.is_relative_to(folder) for folder in folders)
        if str(include.header).startswith(prefixes) and not is_allowed:
            yield f"{include}, which is only for {', '.join(folders)}"


def cycles(includes: list[Include]) -> Iterator[str]:
    edges: dict[PurePosixPath, dict[PurePosixPath, Include]] = {}
    for include in includes:
        if include.is_ours() and include.header.parent != include.file.parent:
            edges.setdefault(include.file.parent, {}).setdefault(include.header.parent, include)
    while True:
        try:
            graphlib.TopologicalSorter(edges).prepare()
            return
        except graphlib.CycleError as error:
            folders: list[PurePosixPath] = error.args[1][::-1]
        steps = [edges[one].pop(other) for one, other in zip(folders, folders[1:])]
        yield "\n  ".join(["a cycle: " + " -> ".join(map(str, folders)), *map(str, steps)])


def namesakes(root: Path) -> Iterator[str]:
    homes: dict[str, Path] = {}
    for file in sources_below(root):
        for name in TYPE.findall(PRIVATE.sub("", file.read_text())):
            if (home := homes.setdefault(name, file)) != file:
                yield f"{file.relative_to(root)}: defines {name}, as {home.relative_to(root)} does"


def main() -> int:
    root = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    includes = list(includes_below(root))
    faults = [fault for include in includes for fault in broken_rules(include)]
    faults += [*cycles(includes), *namesakes(root)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
