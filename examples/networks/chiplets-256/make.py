#!/usr/bin/env python3
"""Writes the files of 256 endpoints on four chiplets into this folder.

Endpoints 0 to 63 are on the first chiplet, and so on, except on the mesh and torus, whose chiplets
are quadrants. Change the constants and run it again to study another package.
"""

from collections.abc import Callable, Iterable
from itertools import combinations, product
from pathlib import Path

# Of a link between two chiplets: its `cycles` and its `cycles_per_flit`.
CROSSING = "4,2"

Link = tuple[str, str, bool]


def write(name: str, title: str, header: str, rows: Iterable[str]) -> None:
    lines = [f"# {title}", f"{header},cycles,cycles_per_flit", *rows]
    (Path(__file__).parent / name).write_text("\n".join(lines) + "\n")


def write_links(name: str, title: str, links: Iterable[Link]) -> None:
    rows = (f"{a},{b},{CROSSING if crosses else ','}" for a, b, crosses in links)
    write(name, title, "a,b", rows)


def endpoints(per_switch: int) -> list[Link]:
    return [(str(node), f"s{node // per_switch}", False) for node in range(256)]


def fat_tree() -> list[Link]:
    """Leaves s0 to s15 and spines s16 to s31, four of each on a chiplet."""
    return endpoints(16) + [
        (f"s{leaf}", f"s{16 + spine}", leaf // 4 != spine // 4)
        for leaf, spine in product(range(16), repeat=2)
    ]


def dragonfly() -> list[Link]:
    """Eight groups of eight switches, two groups on a chiplet. Four links join each two groups."""
    links = endpoints(4)
    for group, (one, other) in product(range(8), combinations(range(8), 2)):
        links.append((f"s{8 * group + one}", f"s{8 * group + other}", False))
    for (low, high), copy in product(combinations(range(8), 2), range(4)):
        # A group deals its 28 outward links to its switches in turn.
        one = 8 * low + (4 * (high - 1) + copy) % 8
        other = 8 * high + (4 * low + copy) % 8
        links.append((f"s{one}", f"s{other}", low // 2 != high // 2))
    return links


def quadrant_borders(cuts: list[tuple[int, int]]) -> list[Link]:
    """The links of a 16 by 16 grid between the coordinates of each cut, in both dimensions."""
    axes: list[Callable[[int, int], int]] = [lambda x, y: x + 16 * y, lambda y, x: x + 16 * y]
    return [
        (str(node(low, across)), str(node(high, across)), True)
        for node, (low, high), across in product(axes, cuts, range(16))
    ]


def main() -> None:
    write_links("fat-tree.csv", "A fat tree: 16 leaves of 16 endpoints, and 16 spines.", fat_tree())
    write_links("dragonfly.csv", "A dragonfly: 8 groups of 8 switches of 4 endpoints.", dragonfly())
    write_links("mesh.links.csv", "For mesh:16x16.", quadrant_borders([(7, 8)]))
    write_links("torus.links.csv", "For torus:16x16.", quadrant_borders([(7, 8), (0, 15)]))
    write("cube.links.csv", "For cube:8.", "dimension", [f"6,{CROSSING}", f"7,{CROSSING}"])
    write("bh.links.csv", "For bh:4,6,2: a level on each chiplet.", "dimension", [f"6,{CROSSING}"])


if __name__ == "__main__":
    main()
