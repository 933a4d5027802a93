"""Runs a list of commands, and compares what they give with what a release gave.

README.md, beside this file, describes the lists and the recorded results.
"""

import argparse
import csv
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Not results: they name the build, repeat the input, tell how the run was computed, or are prose.
NEVER_RECORDED = {"version", "arguments", "skipped_cycles", "failed_checks"}
TABLE_OPTIONS = {"--channels-csv", "--jobs-csv"}


@dataclass(frozen=True)
class Command:
    text: str
    only: list[str]
    omit: list[str]

    @staticmethod
    def parse(line: str) -> "Command":
        text, _, note = line.partition(" # ")
        kind, *keys = note.split() or ["omit"]
        if kind not in ("only", "omit"):
            raise ValueError(f"expected 'only' or 'omit' after '#': {line}")
        return Command(text, keys, []) if kind == "only" else Command(text, [], keys)

    def tables(self) -> Iterator[str]:
        """The CSV files that the command writes."""
        words = shlex.split(self.text)
        for option, value in zip(words, words[1:]):
            if option in TABLE_OPTIONS:
                yield value
            elif option == "--out" and words[1] == "sweep":
                yield f"{value}/results.csv"


def cell_value(cell: str) -> Any:
    try:
        return json.loads(cell)
    except ValueError:
        return cell


def run(command: Command, folder: Path, programs: Path) -> tuple[dict[str, Any], str]:
    """What the command gave, and its stderr."""
    name, *arguments = shlex.split(command.text)
    done = subprocess.run(
        [str(programs / name), *arguments],
        cwd=folder,
        env=os.environ | {"SYSTEMC_DISABLE_COPYRIGHT_MESSAGE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    result: dict[str, Any] = {"exit_status": done.returncode}
    if "--json" in arguments and done.stdout:
        result |= json.loads(done.stdout)
    else:
        result["stdout"] = done.stdout.splitlines()
    for table in command.tables():
        if (folder / table).exists():
            with open(folder / table, newline="", encoding="utf-8") as file:
                rows = csv.DictReader(file)
                result["table"] = [{k: cell_value(v) for k, v in row.items()} for row in rows]
    return result, done.stderr


def is_under(path: str, keys: list[str]) -> bool:
    return any(path == key or path.startswith(f"{key}.") for key in keys)


def to_record(value: Any, command: Command, path: str = "") -> Any:
    """`value`, less the keys that are not recorded. A path passes through lists."""
    if isinstance(value, list):
        return [to_record(item, command, path) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        inner = f"{path}.{key}" if path else key
        leads_on = any(wanted.startswith(f"{inner}.") for wanted in command.only)
        wanted = not command.only or leads_on or is_under(inner, ["exit_status", *command.only])
        if wanted and key not in NEVER_RECORDED and not is_under(inner, command.omit):
            kept[key] = to_record(item, command, inner)
    return kept


def differences(recorded: Any, now: Any, path: str = "") -> Iterator[str]:
    """Every recorded value that is missing or changed. Keys that are new do not count."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        for key, value in recorded.items():
            inner = f"{path}.{key}" if path else key
            if key in now:
                yield from differences(value, now[key], inner)
            else:
                yield f"{inner} is missing"
    elif isinstance(recorded, list) and isinstance(now, list):
        if len(recorded) != len(now):
            yield f"{path} had {len(recorded)} items, and has {len(now)}"
        for index, (old, new) in enumerate(zip(recorded, now)):
            yield from differences(old, new, f"{path}[{index}]")
    elif not same_value(recorded, now):
        yield f"{path} was {json.dumps(recorded)}, and is {json.dumps(now)}"


def same_value(recorded: Any, now: Any) -> bool:
    if isinstance(recorded, float) and type(now) in (int, float):
        # Another compiler may round a sum differently.
        return math.isclose(recorded, now, rel_tol=1e-12)
    return isinstance(recorded, bool) == isinstance(now, bool) and bool(recorded == now)


def record(commands: list[Command], folder: Path, programs: Path, results: Path) -> int:
    if results.exists():
        sys.exit(f"{results} exists, and a release's results are never recorded again")
    lines = [
        {"run": command.text, "gave": to_record(run(command, folder, programs)[0], command)}
        for command in commands
    ]
    write_results(results, lines)
    return 0


def write_results(results: Path, lines: list[dict[str, Any]]) -> None:
    results.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def compare(
    commands: list[Command], folder: Path, programs: Path, results: Path, renew: bool
) -> int:
    recorded = [json.loads(line) for line in results.read_text().splitlines()]
    if not commands or [line["run"] for line in recorded] != [c.text for c in commands]:
        sys.exit(f"{results} does not hold the results of these commands")
    changed = 0
    for command, line in zip(commands, recorded):
        now, errors = run(command, folder, programs)
        if found := list(differences(line["gave"], now)):
            changed += 1
            print(command.text, *found[:10], *errors.splitlines()[:10], sep="\n  ")
            line["gave"] = to_record(now, command)
    print(f"{changed} of {len(commands)} commands differ from the release")
    if renew:
        write_results(results, recorded)
    return 1 if changed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", type=Path, help="a file NAME.commands")
    parser.add_argument("programs", type=Path, help="the folder of the programs that it names")
    parser.add_argument("--record", action="store_true", help="write NAME.results")
    parser.add_argument("--renew", action="store_true", help="also record what differs again")
    options = parser.parse_args()

    lines = options.commands.read_text().splitlines()
    commands = [Command.parse(line) for line in lines if line and not line.startswith("#")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(options.commands.parent, Path(scratch) / "release")
        results = options.commands.with_suffix(".results")
        programs = options.programs.resolve()
        if options.record:
            return record(commands, folder, programs, results)
        return compare(commands, folder, programs, results, options.renew)


if __name__ == "__main__":
    sys.exit(main())
