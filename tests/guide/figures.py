"""Holds the manual's table to the sweeps in the working folder, and `fast` to the other engines."""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any


def check_table(page: str, name: str) -> None:
    """The areas depend on the version of Yosys, so only their order is held."""
    latencies: dict[str, list[str]] = {}
    luts: dict[str, int] = {}
    with open(f"{name}/results.csv") as file:
        for row in csv.DictReader(file):
            value = row[f"router.{name}"]
            latencies.setdefault(value, []).append(f"{float(row['latency.mean']):.1f}")
            luts[value] = int(row["luts"])
    for index, (value, curve) in enumerate(latencies.items()):
        label = f"`router.{name}={value}`" if index else "neither change"
        line = f"| {label} | {' | '.join(curve)} |"
        if line not in page:
            sys.exit(f"the manual lacks the row {line}")
    stock, changed = luts.values()
    if not 0 < stock < changed:
        sys.exit(f"the {name} should cost area: {luts}")


def traffic(setting: str, engine: str) -> Any:
    line = f"traffic --topology cube:3 --rate 2 --warmup 0 --cycles 300 --engine {engine} --json"
    words = ["flitcube", *line.split(), "--set", "router.vcs=2", "--set", setting]
    return json.loads(subprocess.check_output(words))


def check_fallback(setting: str) -> None:
    fast, cosim = traffic(setting, "fast"), traffic(setting, "cosim")
    if fast["plain_routers_for"] != [setting] or "plain_routers_for" in cosim:
        sys.exit(f"only fast should say that it steps plain routers for {setting}")
    if any(fast[key] != cosim[key] for key in ("latency", "blocked_cycles", "cycles")):
        sys.exit(f"fast and cosim differ with {setting}")


check_table(Path(sys.argv[1]).read_text(), "arbiter")
check_table(Path(sys.argv[1]).read_text(), "bypass")
check_fallback("router.arbiter=longest-wait")
check_fallback("router.bypass=true")
