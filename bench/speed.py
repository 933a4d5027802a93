"""The `fast` engine beside BookSim and CNSim."""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from measure import Bench, Speed, print_header, print_row, spread
from peers import Work, booksim_file, booksim_speed, cnsim_replay, cnsim_speed

ONE_PORT = "--set router.ports=one --set router.stages=2 --set router.flit_bytes=16"
STOCK = Work(8, 2, 0.2, vcs=4, packet_flits=4, speculates=False)


def print_beside(bench: Bench, name: str, one: Callable[[], Speed],
                 other: Callable[[], Speed | None]) -> float | None:
    ours, peer = bench.in_turns(one, other)
    ratio = ours.millions / peer.millions if peer else None
    print_row(name, ours.millions, peer and peer.millions, ratio)
    return ratio


def accelerated(bench: Bench, arguments: str, *more: str) -> Speed:
    result = bench.once(arguments, *more)
    if "plain_routers_for" in result.field():
        sys.exit(f"fast has no shortcut for: {arguments}")
    return Speed(result.field("flit_hops"), result.seconds)


def beside_booksim(bench: Bench, work: Work) -> float | None:
    """BookSim gets a shorter run, as it would take minutes."""
    def file_for(flit_hops: float) -> str:
        cycles = work.cycles_for(bench.scaled(flit_hops))
        return str(booksim_file(bench, replace(work, cycles=cycles)))

    return print_beside(
        bench, str(work), lambda: accelerated(bench, "traffic --booksim", file_for(1e7)),
        lambda: booksim_speed(bench.booksim, file_for(1e6), work) if bench.booksim else None)


def booksim(bench: Bench) -> None:
    """Uniform traffic beside BookSim"""
    print_header("Work", "flitcube", "BookSim", "Ratio")
    for work in (STOCK, replace(STOCK, load=1), replace(STOCK, packet_flits=1),
                 replace(STOCK, load=0.1, long_link_cycles=8), Work(2, 6, 0.3), Work(2, 10, 0.3)):
        beside_booksim(bench, work)
    print("\nBookSim builds 2N+1 ports a router for an N-cube and leaves N idle, "
          "which costs it time.")


def drawn(bench: Bench) -> None:
    """Meshes, routers and loads drawn at random, beside BookSim"""
    print_header("Work", "flitcube", "BookSim", "Ratio")
    draw = random.Random(bench.matrix_seed)
    ratios = []
    for _ in range(30 if bench.scale >= 0.1 else 1):
        side, dimensions = draw.choice([(4, 2), (6, 2), (8, 2), (12, 2), (16, 2), (4, 3), (6, 3)])
        ratio = beside_booksim(bench, Work(
            side, dimensions, round(min(1, draw.uniform(0.05, 1.2) * 4 / side), 2),
            buffer_flits=draw.choice([4, 8, 16]), vcs=draw.choice([1, 2, 4, 8]),
            packet_flits=draw.choice([1, 2, 4, 8, 16]), speculates=draw.random() < 0.5))
        ratios += [ratio] if ratio else []
    if ratios:
        print_row("all of these", None, None, spread(ratios, 1))


def print_replay(bench: Bench, netrace: Path) -> None:
    def replay() -> Speed:
        return accelerated(bench, f"send --topology mesh:8x8 {ONE_PORT} --set router.vcs=2 "
                           "--set router.buffer_flits=16 --summary --netrace", str(netrace))

    # Our packets have a header flit more, so both are credited with the same work.
    flit_hops = replay().flit_hops
    print_beside(bench, f"`{netrace.name}` on the 8 by 8 mesh, 2 VCs", replay,
                 lambda: Speed(flit_hops, cnsim_replay(bench, bench.cnsim, netrace))
                 if bench.cnsim else None)


def cnsim(bench: Bench) -> None:
    """Uniform traffic on meshes, and a Netrace trace, beside CNSim"""
    print_header("Work", "flitcube", "CNSim", "Ratio")
    for work in (Work(16, 2, 0.1), Work(16, 2, 0.1, vcs=2), Work(16, 2, 0.18, vcs=4),
                 Work(8, 2, 0.1, vcs=2, packet_flits=1)):
        work = replace(work, buffer_flits=16, cycles=work.cycles_for(bench.scaled(2e7)))
        traffic = (f"traffic --topology mesh:{work.k}x{work.k} --rate {work.load} {ONE_PORT} "
                   f"--warmup {work.cycles // 2} --cycles {work.cycles // 2} "
                   f"--set router.vcs={work.vcs} --set router.buffer_flits={work.buffer_flits} "
                   f"--packet-flits {work.packet_flits}")
        print_beside(bench, work.traffic, lambda: accelerated(bench, traffic),
                     lambda: cnsim_speed(bench, bench.cnsim, work) if bench.cnsim else None)
    if bench.netrace:
        print_replay(bench, bench.netrace)


def parts(bench: Bench) -> None:
    """The part of the accelerator that `fast` takes, beside its planes alone"""
    # The lanes lack this setting, and without priority it changes nothing.
    planes = "--set router.starvation_limit=1"

    def traffic(network: str, rate: float, vcs: int, cycles: float) -> str:
        return (f"traffic --topology {network} --rate {rate} --set router.vcs={vcs} "
                f"--cycles {bench.scaled(cycles)}")

    print_header("flitcube", "As it chooses", "Planes alone", "Ratio")
    for arguments in (
            traffic("cube:8", 0.9, 4, 3e4), traffic("cube:8", 0.3, 2, 6e4),
            traffic("bh:4,6,2", 0.7, 4, 3e4), traffic("mesh:16x16", 0.15, 4, 6e4),
            "migrate --from 000xxxxxx --to 1xxxxxx11 --no-skip --set router.vcs=2 "
            f"--bytes {bench.scaled(1 << 18)}",
            traffic("cube:8", 0.02, 1, 4e5), traffic("cube:8", 0.02, 2, 4e5),
            traffic("mesh:8x8", 0.02, 4, 1e6), traffic("mesh:8x8", 0.1, 16, 2e5),
            traffic("flatfly:16,1,16", 0.3, 2, 4e4), traffic("dragonfly:4,8,4", 0.1, 3, 1e4)):
        print_beside(bench, f"`{arguments.split(' --cycles')[0]}`",
                     lambda: accelerated(bench, arguments),
                     lambda: accelerated(bench, f"{arguments} {planes}"))
