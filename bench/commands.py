"""Whole commands on inputs at which work that grows too fast would show."""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Bench, print_header, print_row
from peers import cnsim_replay


def random_graph(bench: Bench, nodes: int) -> Path:
    """Two rings through all nodes, each in a random order."""
    draw = random.Random(1)
    links: set[tuple[int, int]] = set()
    for _ in range(2):
        ring = draw.sample(range(nodes), nodes)
        links |= {(min(pair), max(pair)) for pair in zip(ring, ring[1:] + ring[:1])}
    path = bench.scratch / f"random-{nodes}.csv"
    path.write_text("".join(f"{one},{other}\n" for one, other in sorted(links)))
    return path


def print_command(bench: Bench, arguments: str, graph: Path | None = None) -> None:
    result = bench.timed(arguments, *([f"file:{graph}"] if graph else []))
    name = f"{arguments} file:{graph.name}" if graph else arguments
    print_row(f"`{name}`", result.seconds, result.peak_mib)


def wall_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_replay_wait(bench: Bench, netrace: Path) -> None:
    """CPU time would not show what the second thread hides."""
    programs: list[Callable[[], object]] = [partial(
        bench.once, "send --topology mesh:8x8 --set router.ports=one --set router.stages=2 "
        "--set router.flit_bytes=16 --set router.vcs=2 --set router.buffer_flits=16 "
        "--summary --netrace", netrace)]
    if bench.cnsim:
        programs.append(partial(cnsim_replay, bench, bench.cnsim, netrace))
    rounds = [[wall_seconds(program) for program in programs] for _ in range(bench.repeats)]
    ours, *others = (statistics.median(times) for times in zip(*rounds))
    peer = others[0] if others else None
    print_header("Trace", "flitcube, wall seconds", "CNSim, wall seconds", "Ratio")
    print_row(f"`{netrace.name}`", ours, peer, peer and peer / ours)


def commands(bench: Bench) -> None:
    """Whole commands on large networks"""
    def sized(large: str, small: str) -> str:
        return large if bench.scale >= 1 else small

    print_header("flitcube", "CPU seconds", "Peak MiB")
    for network in (sized("mesh:64x64", "mesh:8x8"), sized("torus:1000", "torus:10")):
        print_command(bench, f"topology --check-routes --topology {network}")
    print_command(bench, "topology --topology", random_graph(bench, max(3, bench.scaled(10_000))))
    for work, algorithm in (
            (f"all-to-all --topology {sized('mesh:16x16', 'mesh:4x4')}", "ring"),
            (f"all-reduce --bytes 8 --topology {sized('cube:12', 'cube:4')}", "cube")):
        print_command(bench, f"collective --op {work}")
        print_command(bench, f"collective --op {work} --algorithm {algorithm}")
    move = sized("bh:4,7,4 --from 2-3:0010xxxxxxxxxx --to 1-2:0010xxxxxxxxxx",
                 "bh:4,3,2 --from 0-1:xxx --to 1-2:xxx")
    print_command(bench, f"paths --topology {move}")
    if bench.netrace:
        print()
        print_replay_wait(bench, bench.netrace)
