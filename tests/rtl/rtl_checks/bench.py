"""What every check works with: the sources, the tools and a router's parameters."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parents[3]

Case = TypeVar("Case")


class CannotCheck(Exception):
    """A tool is missing or broke down, so the check has no verdict."""


@dataclass(frozen=True)
class Router:
    """The fields are the RTL's parameters and, but for `links`, the `router.*` settings."""

    links: int = 2
    flit_bytes: int = 1
    buffer_flits: int = 2
    stages: int = 1
    vcs: int = 1
    switching: str = "wormhole"
    arbiter: str = "round-robin"
    ports: str = "all"
    # Any other settings, as pairs of name and value.
    further: tuple[tuple[str, str], ...] = ()

    def values(self) -> dict[str, object]:
        named = {key: value for key, value in asdict(self).items() if key != "further"}
        return {**named, **dict(self.further)}

    def having(self, values: Mapping[str, Any]) -> "Router":
        named = {key: value for key, value in values.items() if hasattr(self, key)}
        further = {key: value for key, value in values.items() if key not in named}
        return replace(self, **named, further=tuple({**dict(self.further), **further}.items()))

    def settings(self) -> list[str]:
        return [f"router.{key}={value}" for key, value in self.values().items() if key != "links"]

    def options(self) -> list[str]:
        """The settings, for flitcube's command line."""
        return [word for setting in self.settings() for word in ("--set", setting)]

    def __str__(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.values().items())


class Verdict(NamedTuple):
    passed: bool
    text: str
    tally: Mapping[str, int] = {}


def run(
    words: Sequence[object], folder: Path | None = None, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [str(word) for word in words],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except FileNotFoundError:
        raise CannotCheck(f"{words[0]} is missing; scripts/test installs and builds it") from None


def output_of(words: Sequence[object], folder: Path | None = None) -> str:
    result = run(words, folder)
    if result.returncode != 0:
        raise CannotCheck(f"{words[0]} failed:\n{result.stdout}")
    return result.stdout


def replace_first(file: Path, before: str, after: str) -> None:
    text = file.read_text()
    if before not in text:
        raise CannotCheck(f"`{before}` is not in {file.name}")
    file.write_text(text.replace(before, after, 1))


@dataclass(frozen=True)
class Bench:
    rtl_dir: Path
    build: Path
    quick: bool
    seed: int
    jobs: int
    # For flitcube_lockstep.
    env: Mapping[str, str] = field(default_factory=dict)

    @contextmanager
    def copy_of_rtl(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="flitcube-rtl-") as folder:
            yield Path(shutil.copytree(self.rtl_dir, Path(folder) / "rtl"))

    def judge_all(self, cases: Sequence[Case], judge: Callable[[Case], Verdict]) -> list[Verdict]:
        """Prints each verdict as it comes, in the order of `cases`."""
        verdicts = []
        with ThreadPoolExecutor(self.jobs) as pool:
            for case, verdict in zip(cases, pool.map(judge, cases)):
                print(f"{'ok  ' if verdict.passed else 'FAIL'} {case}: {verdict.text}", flush=True)
                verdicts.append(verdict)
        return verdicts


def all_passed(verdicts: Sequence[Verdict]) -> bool:
    return all(verdict.passed for verdict in verdicts)
