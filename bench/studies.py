"""The tables of the sweeps in examples/sweeps that weigh one design against another."""

import csv
import itertools
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path

from measure import EXAMPLES, Bench, print_header, print_row

Point = dict[str, str]
SWEEPS = EXAMPLES / "sweeps"
PATTERNS = ("uniform", "bitcomp", "transpose", "randperm")


def sweep(bench: Bench, name: str) -> list[Point]:
    result = bench.once("sweep", SWEEPS / f"{name}.toml", "--out", bench.scratch / name)
    with open(result.field("results")) as file:
        return list(csv.DictReader(file))


def grouped(points: list[Point], key: Callable[[Point], object]) -> Iterator[list[Point]]:
    """In the order in which each key first occurs."""
    for value in dict.fromkeys(map(key, points)):
        yield [point for point in points if key(point) == value]


def on_fpga(point: Point) -> tuple[str, str, str]:
    return (f"{int(point['luts']):,}", f"{int(point['flip_flops']):,}",
            f"{float(point['fmax_mhz']):.0f}")


def textbook(bench: Bench) -> None:
    """Each option of the textbook router: latency at load 0.2, throughput, and an iCE40's cells"""
    points = sweep(bench, "textbook")
    settings = [key for key in points[0] if key.startswith(("router.", "node."))]
    print_header("Option", "Latency", "Throughput", "LUTs", "Flip-flops", "MHz")
    for light, full in grouped(points, itemgetter(*settings)):
        changes = [f"`{key.split('.')[1]}={light[key]}`" for key in settings
                   if light[key] != points[0][key]]
        print_row(", ".join(changes) or "none", f"{float(light['latency.mean']):.1f}",
                  f"{float(full['accepted']):.2f}", *on_fpga(light))


def all_port(bench: Bench) -> None:
    """One-port and all-port routers: the load at which they saturate, and an iCE40's cells"""
    print_header("Ports", "Switching", "Buffer", "Saturation", "LUTs", "Flip-flops", "MHz")
    for point in sweep(bench, "all-port"):
        if point["saturation"]:
            print_row(point["router.ports"], point["router.switching"],
                      point["router.buffer_flits"], f"{float(point['saturation']):.2f}",
                      *on_fpga(point))


def multipath(bench: Bench) -> None:
    """A move on one path or several, in osu018 at each router's own frequency"""
    print_header("Ports", "Strategy", "MHz", "Time, µs", "Area, mm²", "Energy, µJ")
    for point in sweep(bench, "ports-and-paths"):
        print_row(point["router.ports"], f"`{point['strategy']}`", float(point["fmax_mhz"]),
                  float(point["seconds"]) * 1e6, float(point["energy.area_um2"]) / 1e6,
                  float(point["energy.total_pj"]) / 1e6)


def carried(points: list[Point], pattern: str) -> float:
    """The highest load that is not saturated, and at most triples the lightest's latency."""
    curve = [point for point in points if point["pattern"] == pattern]
    most = 3 * float(curve[0]["latency.mean"])
    held = itertools.takewhile(
        lambda point: point["saturated"] == "false" and float(point["latency.mean"]) <= most, curve)
    return max((float(point["rate-bytes"]) for point in held), default=0)


def fabrics(bench: Bench) -> None:
    """Six fabrics of 256 endpoints and equal bisection, each with the routing that suits it best"""
    print_header("Fabric", "Data wires", "Routing", "Latency", *(f"`{each}`" for each in PATTERNS))
    for points in grouped(sweep(bench, "cube-or-banyan"), itemgetter("topology")):
        def merit(routed: list[Point]) -> tuple[float, float]:
            loads = [carried(routed, pattern) for pattern in PATTERNS]
            return min(loads), sum(loads)

        best = max(grouped(points, itemgetter("routing")), key=merit)
        first = best[0]
        network = first["topology"].replace("file:", f"file:{SWEEPS}/")
        links = ["--links", str(SWEEPS / first["links"])] if first["links"] else []
        wires = bench.once(f"topology --set router.flit_bytes={first['router.flit_bytes']}",
                           "--topology", network, *links).field("wires", "bits")
        print_row(f"`{Path(network).name}`", f"{wires:,}", f"`{first['routing']}`",
                  f"{float(first['latency.mean']):.0f}",
                  *(carried(best, pattern) for pattern in PATTERNS))
