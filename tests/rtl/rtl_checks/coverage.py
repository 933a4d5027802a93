"""Verilator's line and toggle coverage of the router under lockstep traffic.

Every line must be reached. Toggles are only reported, since some bits are constant by design: the
zeros that are shifted into a header, or the unused half of an arbiter's matrix.
"""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from .bench import Bench, Router, all_passed, output_of
from .lockstep import compare

# One width of flit, buffer and channel number throughout, so that a bit means the same in each.
ROUTERS = [
    Router(2, 1, 3, 1, 2, "wormhole", "round-robin", "all"),
    Router(2, 1, 3, 2, 2, "circuit", "least-recent", "all"),
    Router(2, 1, 3, 3, 2, "cut-through", "fixed", "all"),
    Router(2, 1, 3, 1, 2, "store-and-forward", "round-robin", "one"),
    Router(2, 1, 3, 1, 2, ports="one").having(
        {"head_cycles": 2, "vc_allocator": "speculative", "crossbar": "per-input"}
    ),
    Router(2, 1, 3, 1, 2, "circuit").having({"multicast": "true", "adaptive": "true"}),
    Router(2, 1, 3).having({"vnets": 2, "priority": "strict", "starvation_limit": 3}),
]

# Its kind, file, line, column and name.
Point = tuple[str, str, int, str, str]


def read_points(file: Path) -> Counter[Point]:
    """Sums each point of the router's sources over all instances."""
    points: Counter[Point] = Counter()
    for line in file.read_text().splitlines()[1:]:
        _, keys, count = line.split("'")
        point = dict(pair.split("\2") for pair in keys.split("\1")[1:])
        if "wrappers/" not in point["f"]:
            kind = "toggle" if point["page"].startswith("v_toggle") else "line"
            source = Path(point["f"]).name
            points[kind, source, int(point["l"]), point["n"], point["o"]] += int(count)
    return points


def report(points: Counter[Point], kind: str) -> bool:
    """Returns whether every point was reached."""
    total = sum(point[0] == kind for point in points)
    missed = Counter(
        (file, line, name.split("[")[0])
        for (its_kind, file, line, _, name), count in points.items()
        if its_kind == kind and count == 0
    )
    reached = total - missed.total()
    print(f"{kind} coverage: {reached:,} of {total:,} points, {100 * reached / total:.1f}%")
    for (file, line, name), count in sorted(missed.items()):
        print(f"  {file}:{line} {name}: {count} missed")
    return not missed


def check(bench: Bench) -> bool:
    with tempfile.TemporaryDirectory(prefix="flitcube-coverage-") as name:
        counting = replace(bench, env={"FLITCUBE_RTL_COVERAGE": name})
        if not all_passed(bench.judge_all(ROUTERS, lambda each: compare(counting, each, 40_000))):
            return False
        merged = Path(name) / "merged"
        output_of(["verilator_coverage", "--write", merged, *Path(name).glob("*.dat")])
        points = read_points(merged)
    report(points, "toggle")
    return report(points, "line")
