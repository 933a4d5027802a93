#!/usr/bin/env python3
"""Measures flitcube, beside BookSim, CNSim and Noxim if their programs are given.

Speeds are million flit-hops a CPU second, of the whole process. Each time is the median of
--repeats runs. Compared programs take turns, and the round with the median ratio counts.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from agreement import agreement, anynets, classes, switches
from allocation import compactions, fragmentation, log
from commands import commands
from cores import cores, strategies
from costs import costs
from detours import detours
from energy import energy
from gains import adaptive, multicast, overload, priority
from interfaces import goal, python
from jobs import choice, collectives, deaths, neighbours
from measure import Bench, Speed, print_header, print_row
from peers import Work
from planner import overlapping, planning
from routes import minimal, ugal
from speed import booksim, cnsim, drawn, parts
from studies import all_port, fabrics, multipath, textbook
from systemc import noxim, signals
from verdicts import verdicts


def intervals(bench: Bench) -> None:
    """How often the 95% interval covers the mean of a long run, on the 6-cube"""
    seeds = bench.scaled(100)
    print_header("Routers", "Share of saturation", "Load", "Covered")
    for ports in ("one", "all"):
        traffic = f"traffic --topology cube:6 --set router.ports={ports}"
        saturation = bench.once(f"{traffic} --find-saturation").field("saturation")
        for share in (0.2, 0.8):
            point = f"{traffic} --rate {share * saturation}"
            long_run = bench.once(f"{point} --seed 0 --cycles {bench.scaled(2e6)}")
            mean = long_run.field("latency", "mean")
            runs = (bench.once(f"{point} --seed {seed + 1}").field("latency")
                    for seed in range(seeds))
            covered = sum(abs(latency["mean"] - mean) <= latency["ci95"] for latency in runs)
            print_row(f"{ports}-port", f"{share:.0%}", share * saturation, f"{covered} of {seeds}")


def scaling(bench: Bench) -> None:
    """Nanoseconds a flit-hop as the network grows, with default routers"""
    cubes = (8, 10, 12, 14)
    print_header("Load", *(f"{dimensions}-cube" for dimensions in cubes))
    for load in (0.1, 0.3):
        costs: list[float] = []
        for dimensions in cubes:
            cycles = Work(2, dimensions, load).cycles_for(bench.scaled(4e7))
            result = bench.timed(
                f"traffic --topology cube:{dimensions} --rate {load} --warmup 0 --cycles {cycles}")
            costs.append(1e9 * result.seconds / result.field("flit_hops"))
        print_row(load, *costs)


def migration(bench: Bench) -> None:
    """Migration, with every byte checked"""
    cube12 = f"--from 0000xxxxxxxx --to 1xxxxxxxx111 --bytes {bench.scaled(1 << 20)}"
    cube16 = f"--from 0000xxxxxxxxxxxx --to 1xxxxxxxxxxxx111 --bytes {bench.scaled(1 << 16)}"
    print_header("flitcube migrate", "Seconds", "Cycles skipped", "Speed", "Peak MiB")
    for arguments in (f"{cube12} --no-skip", cube12, cube16):
        result = bench.timed(f"migrate {arguments}")
        skipped = result.field("skipped_cycles") / result.field("cycles")
        # The flits of skipped cycles cross no router, so they make no speed.
        speed = None if skipped else Speed(result.field("flit_hops"), result.seconds).millions
        print_row(f"`{arguments}`", result.seconds, f"{skipped:.1%}", speed, result.peak_mib)


def verify(bench: Bench) -> None:
    """Every pair of equal subcubes"""
    topology = "cube:5" if bench.scale >= 1 else "cube:3"
    result = bench.timed(f"verify --topology {topology}")
    print_header("Network", "Pairs", "Paths", "Seconds")
    print_row(topology, result.field("pairs"), result.field("paths"), result.seconds)


def engines(bench: Bench) -> None:
    """Each engine, on uniform traffic on the 4-cube at load 0.3"""
    print_header("Engine", "Speed", "Cycles a second")
    for engine, length in (("fast", 2e6), ("pins", 1e5), ("rtl", 5e4), ("cosim", 5e4)):
        traffic = f"traffic --topology cube:4 --rate 0.3 --engine {engine} --warmup 0 --cycles"
        bench.once(f"{traffic} 1")  # The first use of the RTL compiles it.
        result = bench.timed(f"{traffic} {bench.scaled(length)}")
        speed = Speed(result.field("flit_hops"), result.seconds)
        print_row(f"`{engine}`", speed.millions, result.field("cycles") / result.seconds)


SECTIONS: dict[str, Callable[[Bench], None]] = {
    section.__name__: section
    for section in (booksim, cnsim, drawn, parts, noxim, signals, planning, overlapping, scaling,
                    migration, verify, engines, agreement, anynets, switches, classes, intervals,
                    verdicts, minimal, ugal, detours, collectives, choice, deaths, neighbours,
                    energy, priority, multicast, adaptive, overload, costs, commands, cores,
                    strategies, python, goal, compactions, fragmentation, log, textbook, all_port,
                    multipath, fabrics)
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "\n".join(f"  {name:15}{section.__doc__}"
                                         for name, section in SECTIONS.items()))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--flitcube", type=Path,
                        default=Path(__file__).parent.parent / "build" / "flitcube")
    parser.add_argument("--booksim", type=Path, help="a built BookSim 2")
    parser.add_argument("--cnsim", type=Path, help="a built CNSim (ChipletNetworkSim)")
    parser.add_argument("--noxim", type=Path, help="a built Noxim, in its sources' bin folder")
    parser.add_argument("--netrace", type=Path, metavar="FILE",
                        help="a trace of 64 nodes, for cnsim")
    parser.add_argument("--log", type=Path, metavar="FILE", help="a job log of 128 nodes, for log")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work; default: 1")
    parser.add_argument("--repeats", type=int, default=3, help="default: 3")
    parser.add_argument("--matrix", type=Path, metavar="FILE",
                        help="for agreement and its kin: stored figures, in place of a draw")
    parser.add_argument("--save-matrix", type=Path, metavar="FILE",
                        help="for agreement and its kin: where to store BookSim's figures")
    parser.add_argument("--matrix-seed", type=int, default=1, metavar="N",
                        help="for agreement, its kin, drawn, choice and detours: chooses the "
                        "cases; default: 1")
    parser.add_argument("--longest-stage", type=int, default=1, metavar="CYCLES",
                        help="for agreement and its kin: of the router's stages; default: 1")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"no section '{name}'; there are {', '.join(SECTIONS)}")
    for program in (arguments.flitcube, arguments.booksim, arguments.cnsim, arguments.noxim):
        if program and not program.is_file():
            parser.error(f"no program at {program}")
    if not arguments.scale > 0 or arguments.repeats < 1:
        parser.error("--scale and --repeats must be positive")
    if arguments.save_matrix and not arguments.booksim:
        parser.error("--save-matrix needs --booksim")
    if arguments.save_matrix and not arguments.save_matrix.parent.is_dir():
        parser.error(f"no folder for {arguments.save_matrix}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    peers = [peer and peer.resolve()
             for peer in (arguments.booksim, arguments.cnsim, arguments.noxim)]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.flitcube.resolve(), peers[0], peers[1], peers[2], Path(scratch),
                      arguments.scale, arguments.repeats, arguments.matrix, arguments.save_matrix,
                      arguments.matrix_seed, arguments.longest_stage, arguments.netrace,
                      arguments.log)
        for name in arguments.sections or SECTIONS:
            print(f"\n## {SECTIONS[name].__doc__}\n")
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
