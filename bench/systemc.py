"""The speed of the pins engine: beside Noxim, and as the network grows.

Building a SystemC design takes a time of its own, and Noxim then spends 1,000 cycles in reset. A
run of one cycle shows that time. Beside Noxim it counts, as it does for whoever waits.
"""

import sys
from pathlib import Path

from measure import Bench, Speed, print_header, print_row, run
from peers import Work, figure_after


def less_start(whole: Speed) -> Speed:
    if whole.seconds <= whole.start_seconds:
        sys.exit("the run is too short to time; raise --scale")
    return Speed(whole.flit_hops, whole.seconds - whole.start_seconds)


def pins_speed(bench: Bench, topology: str, work: Work) -> Speed:
    traffic = (f"traffic --engine pins --topology {topology} --rate {work.load} --warmup 0 "
               f"--set router.ports=one --set router.buffer_flits={work.buffer_flits} --cycles")
    start, whole = bench.once(f"{traffic} 1"), bench.once(f"{traffic} {work.cycles}")
    return Speed(whole.field("flit_hops"), whole.seconds, start.seconds)


def noxim_speed(program: Path, work: Work) -> Speed:
    """Noxim counts no hops, so each flit is credited with the mean distance of the mesh."""
    config = program.parent.parent / "config_examples" / "default_config.yaml"
    options = (f"-dimx {work.k} -dimy {work.k} -buffer {work.buffer_flits} -seed 1 -warmup 0 "
               f"-size {work.packet_flits} {work.packet_flits} "
               f"-pir {work.load / work.packet_flits} poisson -sim")
    words = [str(program), "-config", str(config), "-power", str(program.parent / "power.yaml"),
             *options.split()]
    start, whole = run([*words, "1"]), run([*words, str(work.cycles)])
    flit_hops = figure_after("Total received flits:", whole) * 2 * work.k / 3
    return Speed(flit_hops, whole.seconds, start.seconds)


def sized(bench: Bench, k: int, n: int, load: float, flit_hops: float) -> Work:
    cycles = Work(k, n, load).cycles_for(bench.scaled(flit_hops))
    return Work(k, n, load, cycles, buffer_flits=16)


def noxim(bench: Bench) -> None:
    """The pins engine on uniform traffic, beside Noxim, start-up included"""
    print_header("Network", "Load", "Cycles", "pins", "Its start, s", "Noxim", "Its start, s",
                 "Ratio")
    for load, flit_hops in ((0.05, 2e6), (0.05, 2e5), (0.01, 2e5)):
        work = sized(bench, 16, 2, load, flit_hops)
        ours, peer = bench.in_turns(lambda: pins_speed(bench, "mesh:16x16", work),
                                    lambda: noxim_speed(bench.noxim, work) if bench.noxim else None)
        print_row(work.name, load, work.cycles, ours.millions, ours.start_seconds,
                  peer and peer.millions, peer and peer.start_seconds,
                  peer and ours.millions / peer.millions)


def signals(bench: Bench) -> None:
    """Nanoseconds a flit-hop on the pins engine, less its start, as the network grows"""
    print_header("Load", "6-cube", "10-cube", "10-cube over 6-cube")
    for load in (0.05, 0.1, 0.3):
        def speed_on(dimensions: int) -> Speed:
            work = sized(bench, 2, dimensions, load, 2e6)
            return less_start(pins_speed(bench, f"cube:{dimensions}", work))

        small, large = bench.in_turns(lambda: speed_on(6), lambda: speed_on(10))
        assert large is not None
        print_row(load, 1e3 / small.millions, 1e3 / large.millions, small.millions / large.millions)
