"""Collectives beside their bounds, moves that lose a link, and compactions among busy jobs."""

import itertools
import random
from pathlib import Path

from measure import Bench, print_header, print_row
from routes import spread

LAYOUTS = Path(__file__).parent.parent / "examples" / "layouts"
OPERATIONS = ("broadcast", "scatter", "gather", "all-gather", "reduce-scatter", "all-reduce",
              "all-to-all")


def collectives(bench: Bench) -> None:
    """Cycles over the bound, at a random size for which that is 10,000 to 30,000 cycles"""
    draw = random.Random(1)
    cubes = [f"cube:{dimensions}" for dimensions in range(3, 9 if bench.scale >= 1 else 4)]
    print_header("Operation", *cubes)
    for operation in OPERATIONS:
        ratios = []
        for cube in cubes:
            command = f"collective --topology {cube} --op {operation} --bytes"
            cycles_a_byte = bench.once(f"{command} 256").field("bound_cycles") / 256
            run = bench.once(f"{command} {round(draw.uniform(1e4, 3e4) / cycles_a_byte)}")
            ratios.append(f"{run.field('cycles') / run.field('bound_cycles'):.3f}")
        print_row(f"`{operation}`", *ratios)


def deaths(bench: Bench) -> None:
    """Reliable moves with five paths a node or one, over plain ones: median (least to most)"""
    draw = random.Random(1)
    print_header("Strategy", "Image", "Nothing fails", "One link dies")
    for strategy, size in itertools.product(("multipath", "single"), ("4KiB", "64KiB", "256KiB")):
        healthy, hurt = [], []
        for _ in range(bench.scaled(20)):
            stars = draw.randint(0, 1)
            places = ["".join(draw.sample(["x"] * stars + draw.choices("01", k=5), 5 + stars))
                      for _ in range(2)]
            move = f"--from {places[0]} --to {places[1]} --bytes {size} --strategy {strategy}"
            moves = bench.once(f"paths {move}").field("moves")
            if not moves:
                continue
            path = draw.choice(draw.choice(moves)["paths"])
            hop = draw.randrange(len(path) - 1)
            cycle = draw.randrange(bench.once(f"migrate {move} --reliable").field("cycles"))
            run = bench.once(f"migrate {move} --fail-link {path[hop]}-{path[hop + 1]}@{cycle}")
            healthy.append(run.field("reliable_cost", "ratio"))
            hurt.append(run.field("cycles") / run.field("reliable_cost", "cycles_plain"))
        print_row(f"`{strategy}`", size, spread(tuple(healthy), 2), spread(tuple(hurt), 2))


def neighbours(bench: Bench) -> None:
    """What a compaction costs while every job sends uniform traffic at 0.2"""
    print_header("Layout", "Virtual channels", "Pace", "Cycles", "Stood still", "Added delay",
                 "Worst neighbour", "Pays after")
    for name in ("nasa-busy-waiting-64", "synthetic-10-cube")[:bench.scaled(2)]:
        for vcs, pace in ((1, 1), (1, 0.25), (2, 1), (2, 0.25)):
            run = bench.once(f"compact --background uniform:0.2 --set router.vcs={vcs} "
                             f"--pace {pace} --layout", LAYOUTS / f"{name}.csv")
            still, delay, ratio = (run.field("background", key) for key in
                                   ("stood_still", "added_delay", "worst_latency_ratio"))
            pays_after = run.field("cycles") + (still + delay) / run.field("largest_free")
            print_row(name, vcs, pace, run.field("cycles"), still, delay, ratio, round(pays_after))
