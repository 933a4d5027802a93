"""Collectives beside their bounds, moves that lose a link, and compactions among busy jobs."""

import itertools
import math
import random
import statistics

from measure import EXAMPLES, LAYOUTS, Bench, print_header, print_row, spread

NETWORKS = EXAMPLES / "networks"
OPERATIONS = ("broadcast", "scatter", "gather", "all-gather", "reduce-scatter", "all-reduce",
              "all-to-all")
LARGE_COLLECTIVES = (
    "cube:6 all-reduce 64KiB", "cube:10 all-reduce 16KiB", "cube:8 all-to-all 1KiB",
    "mesh:16x16 all-reduce 64KiB", "mesh:16x16 broadcast 64KiB", "torus:16x16 all-to-all 64",
    "mesh:64x64 gather 16")


def collectives(bench: Bench) -> None:
    """Collectives on cubes of 8 to 256 nodes, at random sizes of 10,000 to 30,000 cycles"""
    draw = random.Random(1)
    cubes = [f"cube:{dimensions}" for dimensions in range(3, 9 if bench.scale >= 1 else 4)]
    print_header("Operation", "Cycles over the bound")
    for operation in OPERATIONS:
        ratios = []
        for cube in cubes:
            command = f"collective --topology {cube} --op {operation} --algorithm cube --bytes"
            cycles_a_byte = bench.once(f"{command} 256").field("bound_cycles") / 256
            run = bench.once(f"{command} {round(draw.uniform(1e4, 3e4) / cycles_a_byte)}")
            ratios.append(run.field("cycles") / run.field("bound_cycles"))
        print_row(f"`{operation}`", spread(ratios, 3))


def draw_collective(draw: random.Random, largest: int) -> str:
    """The options of an operation, with its network, place, routers and size."""
    sides = "x".join(str(draw.randint(2, 8)) for _ in range(draw.choice((1, 2, 2, 2))))
    dimensions = draw.randint(2, 6)
    graph = draw.choice(("chiplet-cube-16.csv", "dragonfly-24.csv", "fat-tree-16.csv",
                         "petersen.anynet"))
    network, nodes = draw.choice((
        (f"cube:{dimensions}", 2**dimensions), (f"mesh:{sides}", 0), (f"torus:{sides}", 0),
        (f"bh:{draw.randint(2, 3)},{draw.randint(2, 4)},2", 8), (f"file:{NETWORKS / graph}", 10),
        draw.choice((("fattree:3,3", 27), ("dragonfly:1,3,2", 21), ("flatfly:4,2,2", 8)))))
    nodes = nodes or math.prod(int(side) for side in sides.split("x"))
    options = f"--topology {network} --op {draw.choice(OPERATIONS)}"
    options += f" --bytes {round(largest ** draw.random())}"
    if "broadcast" in options and draw.random() < 0.5:
        options += " --set router.multicast=true"
    if draw.random() < 0.3:
        ranks = draw.sample(range(nodes), draw.randint(2, nodes))
        options += f" --on nodes:{','.join(map(str, ranks))}"
    for key, values in (("router.vcs", (2, 4)), ("router.ports", ("one",)),
                        ("router.flit_bytes", (8, 16)), ("router.buffer_flits", (12, 32)),
                        ("router.stages", (2, 4)), ("link.cycles", (2, 8)),
                        ("node.startup_cycles", (10, 100, 1000)), ("node.max_packet_flits", (16,)),
                        ("router.switching", ("circuit", "cut-through", "store-and-forward"))):
        if draw.random() < 0.25:
            options += f" --set {key}={draw.choice(values)}"
    return options


def choice(bench: Bench) -> None:
    """The default algorithm of random collectives against the best, and the CPU time to choose"""
    draw = random.Random(bench.matrix_seed)
    over_best: dict[str, list[float]] = {"default": [], "ring": [], "tree": [], "direct": []}
    seconds = []
    for _ in range(bench.scaled(300)):
        command = "collective " + draw_collective(draw, 32 << 10)
        chosen = bench.once(command)
        named = bench.once(f"{command} --algorithm {chosen.field('algorithm')}")
        seconds.append((chosen.seconds, named.seconds))
        cycles = {run["algorithm"]: run["cycles"]
                  for run in bench.once(f"{command} --compare").field("algorithms")}
        cycles["default"] = chosen.field("cycles")
        for name, ratios in over_best.items():
            ratios.append(cycles[name] / min(cycles.values()))
    print_header("Algorithm", "Is the best", "Mean over the best", "Worst")
    for name, ratios in over_best.items():
        print_row(name, f"{ratios.count(1) / len(ratios):.1%}", f"{statistics.mean(ratios):.4f}",
                  f"{max(ratios):.3f}")
    print()
    print_header("CPU time over that with the algorithm named", "In all", "Most seconds added")
    print_row(spread([chosen / named for chosen, named in seconds], 2),
              sum(pair[0] for pair in seconds) / sum(pair[1] for pair in seconds),
              max(chosen - named for chosen, named in seconds))
    print()
    print_header("Network, operation and bytes", "Default", "Seconds", "With it named")
    for case in LARGE_COLLECTIVES[:bench.scaled(len(LARGE_COLLECTIVES))]:
        command = "collective --topology {} --op {} --bytes {}".format(*case.split())
        chosen = bench.once(command)
        named = bench.once(f"{command} --algorithm {chosen.field('algorithm')}")
        print_row(f"`{case}`", f"`{chosen.field('algorithm')}`", chosen.seconds, named.seconds)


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
        print_row(f"`{strategy}`", size, spread(healthy, 2), spread(hurt, 2))


def neighbours(bench: Bench) -> None:
    """What a compaction costs while every job sends uniform traffic at 0.2"""
    print_header("Layout", "Virtual channels", "Pace", "Cycles", "Worst neighbour", "Pays after")
    for name in ("nasa-busy-waiting-64", "synthetic-10-cube")[:bench.scaled(2)]:
        for vcs, pace in ((1, 1), (1, 0.25), (2, 1), (2, 0.25)):
            run = bench.once(f"compact --background uniform:0.2 --set router.vcs={vcs} "
                             f"--pace {pace} --layout", LAYOUTS / f"{name}.csv")
            still, delay, ratio = (run.field("background", key) for key in
                                   ("stood_still", "added_delay", "worst_latency_ratio"))
            pays_after = run.field("cycles") + (still + delay) / run.field("largest_free")
            print_row(name, vcs, pace, run.field("cycles"), ratio, round(pays_after))
