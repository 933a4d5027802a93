"""Runs programs and takes their CPU time, which other work on the machine disturbs least."""

import json
import os
import shlex
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).parent.parent / "examples"
LAYOUTS = EXAMPLES / "layouts"


@dataclass(frozen=True)
class Run:
    output: str
    status: int
    seconds: float
    peak_mib: float

    def field(self, *path: str) -> Any:
        """A value of flitcube's JSON."""
        value = json.loads(self.output)
        for key in path:
            value = value[key]
        return value


@dataclass(frozen=True)
class Speed:
    flit_hops: float
    seconds: float
    # How many of those a run of one cycle takes.
    start_seconds: float = 0

    @property
    def millions(self) -> float:
        """Of flit-hops a second."""
        return self.flit_hops / self.seconds / 1e6


def run(words: Sequence[str | Path], stop_at: str | None = None) -> Run:
    """Runs a program to its end, or until it prints a line that starts with `stop_at`."""
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as process:
        assert process.stdout is not None
        lines = []
        for line in process.stdout:
            lines.append(line)
            if stop_at is not None and line.startswith(stop_at):
                process.kill()
                break
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    return Run("".join(lines), process.returncode, seconds, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Bench:
    flitcube: Path
    booksim: Path | None
    cnsim: Path | None
    noxim: Path | None
    scratch: Path
    scale: float
    repeats: int
    matrix: Path | None
    save_matrix: Path | None
    matrix_seed: int
    longest_stage: int
    netrace: Path | None
    log: Path | None

    def median(self, once: Callable[[], Run]) -> Run:
        runs = sorted((once() for _ in range(self.repeats)), key=lambda each: each.seconds)
        return runs[len(runs) // 2]

    def in_turns(self, one: Callable[[], Speed],
                 other: Callable[[], Speed | None]) -> tuple[Speed, Speed | None]:
        """The round with the median ratio. A machine's speed drifts little within a round."""
        rounds = [(one(), other()) for _ in range(self.repeats)]
        rounds.sort(key=lambda pair: pair[0].millions / (pair[1].millions if pair[1] else 1))
        return rounds[len(rounds) // 2]

    def once(self, arguments: str, *more: str | Path) -> Run:
        """One run of flitcube, which must pass its own checks."""
        words = [str(word) for word in (self.flitcube, *arguments.split(), *more, "--json")]
        result = run(words)
        if result.status != 0:
            sys.exit(f"exit status {result.status} from: {shlex.join(words)}")
        return result

    def timed(self, arguments: str, *more: str | Path) -> Run:
        return self.median(lambda: self.once(arguments, *more))

    def speed(self, arguments: str, *more: str | Path) -> Speed:
        result = self.timed(arguments, *more)
        return Speed(result.field("flit_hops"), result.seconds)

    def scaled(self, amount: float) -> int:
        return max(1, round(amount * self.scale))


def spread(values: Sequence[float], digits: int) -> str:
    return (f"{statistics.median(values):.{digits}f} "
            f"({min(values):.{digits}f} to {max(values):.{digits}f})")


def print_row(*cells: object) -> None:
    """One row of a Markdown table."""
    texts = (f"{cell:,.0f}" if isinstance(cell, float | int) and cell >= 100 else
             f"{cell:.3g}" if isinstance(cell, float) else
             "-" if cell is None else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
