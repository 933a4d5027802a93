"""The speed of the pins engine: beside Noxim, and as the network grows.

Building a SystemC design takes a time of its own, and Noxim then spends 1,000 cycles in reset. So
the time of a run of one cycle is shown, and taken off each program's.
"""

import sys
from pathlib import Path

from measure import Bench, Run, Speed, print_header, print_row, run
from peers import Work, figure_after


def less_start(flit_hops: float, whole: Run, start: Run) -> Speed:
    if whole.seconds <= start.seconds:
        sys.exit("the run is too short to time; raise --scale")
    return Speed(flit_hops, whole.seconds - start.seconds)


def pins_speed(bench: Bench, topology: str, work: Work, cycles: int) -> tuple[Speed, float]:
    """Also returns the seconds that it takes to start."""
    traffic = (f"traffic --engine pins --topology {topology} --rate {work.load} --warmup 0 "
               f"--set router.ports=one --set router.buffer_flits={work.buffer_flits} --cycles")
    start, whole = bench.timed(f"{traffic} 1"), bench.timed(f"{traffic} {cycles}")
    flit_hops = whole.field("flit_hops") - start.field("flit_hops")
    return less_start(flit_hops, whole, start), start.seconds


def noxim_speed(bench: Bench, program: Path, work: Work, cycles: int) -> tuple[Speed, float]:
    """Noxim counts no hops, so each flit is credited with the mean distance of the mesh."""
    config = program.parent.parent / "config_examples" / "default_config.yaml"
    options = (f"-dimx {work.k} -dimy {work.k} -buffer {work.buffer_flits} -seed 1 -warmup 0 "
               f"-size {work.packet_flits} {work.packet_flits} -pir {work.load / work.packet_flits} poisson -sim")
    words = [str(program), "-config", str(config), "-power", str(program.parent / "power.yaml"),
             *options.split()]
    start = bench.median(lambda: run([*words, "1"]))
    whole = bench.median(lambda: run([*words, str(cycles)]))
    flit_hops = figure_after("Total received flits:", whole) * 2 * work.k / 3
    return less_start(flit_hops, whole, start), start.seconds


def noxim(bench: Bench) -> None:
    """The pins engine on uniform traffic, beside Noxim"""
    work = Work(16, 2, 0.05, buffer_flits=16)
    cycles = work.cycles_for(bench.scaled(2e6))
    print_header("Network", "Load", "Cycles", "pins", "Its start, s", "Noxim", "Its start, s", "Ratio")
    ours, start = pins_speed(bench, "mesh:16x16", work, cycles)
    beside: tuple[float | None, ...] = (None, None, None)
    if bench.noxim:
        peer, peer_start = noxim_speed(bench, bench.noxim, work, cycles)
        beside = (peer.millions, peer_start, ours.millions / peer.millions)
    print_row(work.name, work.load, cycles, ours.millions, start, *beside)


def signals(bench: Bench) -> None:
    """The cost of a flit-hop on the pins engine as the network grows"""
    print_header("Network", "Load", "Start, s", "ns a flit-hop", "Against the 6-cube")
    for load in (0.05, 0.1, 0.3):
        costs: list[float] = []
        for dimensions in (6, 10):
            work = Work(2, dimensions, load, buffer_flits=16)
            speed, start = pins_speed(bench, f"cube:{dimensions}", work,
                                      work.cycles_for(bench.scaled(2e6)))
            costs.append(1e3 / speed.millions)
            print_row(work.name, load, start, costs[-1], costs[-1] / costs[0])
