"""How good the routing policies are: `minimal` on random graphs, and `ugal` on a cube."""

import random
import re
from collections.abc import Callable

from measure import Bench, print_header, print_row, spread

Links = set[tuple[int, int]]


def ring_with_matchings(draw: random.Random, nodes: int, degree: int) -> Links:
    pairs = [(node, (node + 1) % nodes) for node in range(nodes)]
    for _ in range(degree - 2):
        order = draw.sample(range(nodes), nodes)
        pairs += zip(order[::2], order[1::2])
    return {(min(pair), max(pair)) for pair in pairs}


def damaged_torus(draw: random.Random, side: int, failures: int) -> Links:
    nodes = side * side
    pairs = [(node, far) for node in range(nodes)
             for far in (node - node % side + (node + 1) % side, (node + side) % nodes)]
    return set(draw.sample(pairs, len(pairs) - failures))


def stretch_and_load(bench: Bench, links: Links, routing: str, vcs: int) -> tuple[float, float]:
    """Extra hops in percent, and the busiest channel over the mean load of shortest routes."""
    file = bench.scratch / "graph.csv"
    file.write_text("a,b\n" + "".join(f"{one},{other}\n" for one, other in sorted(links)))
    shape = bench.once(f"topology --topology file:{file}")
    # Flits so wide that no header flit is spent on the way.
    run = bench.once(f"traffic --topology file:{file} --routing {routing} --set router.vcs={vcs} "
                     "--set router.flit_bytes=32 --rate 0.01 --warmup 0 --cycles 1")
    stretch = re.search(r"([\d.e-]+)% more hops", " ".join(run.field("notices")))
    ideal = 2 * len(links) / ((shape.field("nodes") - 1) * shape.field("mean_distance"))
    return float(stretch[1]) if stretch else 0, ideal / run.field("saturation_bound")


def minimal(bench: Bench) -> None:
    """Stretch and balance of routes on random graphs: median (least to most)"""
    sides = (6, 8, 12, 16) if bench.scale >= 1 else (4,)
    families: dict[str, Callable[[random.Random, int], Links]] = {
        "3 links a node": lambda draw, side: ring_with_matchings(draw, side * side, 3),
        "4 links a node": lambda draw, side: ring_with_matchings(draw, side * side, 4),
        "8 links a node": lambda draw, side: ring_with_matchings(draw, side * side, 8),
        "torus less 1 to 3 links": lambda draw, side: damaged_torus(draw, side, draw.randint(1, 3)),
    }
    print_header("Graphs", "Routing, virtual channels", "Extra hops, %", "Busiest channel")
    for name, make in families.items():
        draw = random.Random(1)
        graphs = [make(draw, sides[index % len(sides)]) for index in range(bench.scaled(12))]
        for routing, vcs in (("dor", 1), ("minimal", 2)):
            stretches, loads = zip(*(stretch_and_load(bench, links, routing, vcs)
                                     for links in graphs))
            print_row(name, f"`{routing}`, {vcs}", spread(stretches, 1), spread(loads, 2))


def ugal(bench: Bench) -> None:
    """Saturation of the 8-cube with four virtual channels, by pattern and routing"""
    patterns = ("uniform", "neighbor", "hotspot", "bitcomp", "shuffle", "tornado", "transpose",
                "bitrev", "randperm")
    cube = "cube:8" if bench.scale >= 1 else "cube:2"
    print_header("Pattern", "`dor`", "`valiant`", "`ugal`", "Of the better")
    for pattern in patterns[:bench.scaled(len(patterns))]:
        rates = [bench.once(f"traffic --topology {cube} --set router.vcs=4 --pattern {pattern} "
                            f"--routing {routing} --find-saturation").field("saturation")
                 for routing in ("dor", "valiant", "ugal")]
        print_row(f"`{pattern}`", *rates, f"{rates[2] / max(rates[:2]):.0%}")
