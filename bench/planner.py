#!/usr/bin/env python3
"""How often the move planner reaches its max-flow bound, and how long it takes."""

import argparse
import json
import math
import random
import resource
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, print_header, print_row

# Each as h, k and log2(s).
NETWORKS = [(4, 3, 1), (4, 5, 1), (4, 8, 1), (8, 7, 1), (3, 3, 2), (4, 4, 2)]
LARGE_NETWORKS = [(4, 14, 1), (4, 12, 1), (8, 11, 1), (4, 7, 2)]


@dataclass(frozen=True)
class Partition:
    base: int
    levels: int
    prefix: str
    stars: int

    def __str__(self) -> str:
        return f"{self.base}-{self.base + self.levels - 1}:{self.prefix}{'x' * self.stars}"


Move = tuple[Partition, Partition]


def overlaps(move: Move) -> bool:
    source, target = move
    return source.prefix == target.prefix and abs(source.base - target.base) < source.levels


def partitions_by_shape(h: int, k: int, digit_bits: int) -> list[list[Partition]]:
    shapes: dict[tuple[int, int], list[Partition]] = defaultdict(list)
    for width in range(k + 1):
        fixed = (k - width) * digit_bits
        prefixes = [f"{block + 2**fixed:b}"[1:] for block in range(2**fixed)]
        for base in range(h):
            for levels in range(1, max(1, min(h - 1, width) + 1 - base) + 1):
                shapes[levels, width] += [
                    Partition(base, levels, prefix, width * digit_bits) for prefix in prefixes
                ]
    return list(shapes.values())


def random_moves(shapes: list[list[Partition]], overlap: bool, count: int) -> list[Move]:
    """The shape is drawn first, so that large jobs are as likely as small ones."""
    chance = random.Random(1)
    moves: list[Move] = []
    while len(moves) < count:
        places = chance.choice(shapes)
        move = chance.choice(places), chance.choice(places)
        if move[0] != move[1] and overlaps(move) == overlap:
            moves.append(move)
    return moves


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def plan(flitcube: Path, topology: str, move: Move) -> tuple[int, float]:
    """Returns the paths a node below floor(bound), or else the rounds too many, and the time."""
    start = cpu_seconds()
    command = [str(flitcube), "paths", "--json", "--topology", topology]
    command += ["--from", str(move[0]), "--to", str(move[1])]
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    missing_paths = max(0, math.floor(result["bound"]) - result["paths_per_node"])
    extra_rounds = result["rounds"] - math.ceil(1 / result["bound"])
    return missing_paths + extra_rounds, cpu_seconds() - start


def row(flitcube: Path, topology: str, kind: str, moves: list[Move]) -> str:
    plans = {move: plan(flitcube, topology, move) for move in set(moves)}
    gaps = [plans[move][0] for move in moves]
    slowest = max(seconds for _, seconds in plans.values())
    return f"| {topology} | {kind} | {gaps.count(0)} of {len(gaps)} | {max(gaps)} | {slowest:.2f} |"


def large_moves(bench: Bench, overlap: bool, count: int) -> None:
    print_header("Network", "Reach the bound", "Largest gap", "Least, s", "Median, s", "Most, s")
    for h, k, digit_bits in LARGE_NETWORKS:
        topology = f"bh:{h},{k},{2**digit_bits}"
        shapes = [places for places in partitions_by_shape(h, k, digit_bits)
                  if 2048 <= places[0].levels << places[0].stars <= 4096]
        moves = random_moves(shapes, overlap, bench.scaled(count))
        gaps, times = zip(*(plan(bench.flitcube, topology, move) for move in moves))
        print_row(topology, f"{gaps.count(0)} of {len(gaps)}", max(gaps), min(times),
                  statistics.median(times), max(times))


def planning(bench: Bench) -> None:
    """Planning two moves at two sizes, then random ones of 2,048 to 4,096 nodes"""
    print_header("Network", "Nodes", "Paths a node", "Seconds", "Against the smaller job")
    # The first small job is left to the plain search, and the second is planned by symmetry.
    for source, target, stars in (("011", "100", 8), ("0", "1", 10)):
        seconds: list[float] = []
        for block in ("x" * stars, "x" * (stars + 3)):
            topology = f"bh:4,{len(source + block)},2"
            result = bench.timed(
                f"paths --topology {topology} --from 1-2:{source}{block} --to 0-1:{target}{block}")
            seconds.append(result.seconds)
            print_row(topology, result.field("nodes_moved"), result.field("paths_per_node"),
                      seconds[-1], seconds[-1] / seconds[0])
    print()
    large_moves(bench, False, 20)


def overlapping(bench: Bench) -> None:
    """Planning random moves of 2,048 to 4,096 nodes between partitions that overlap"""
    large_moves(bench, True, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/flitcube"
    parser.add_argument("--flitcube", type=Path, default=built)
    parser.add_argument("--moves", type=int, default=300, help="a tenth as many overlap")
    options = parser.parse_args()
    print("| Network | Moves | Reach the bound | Largest gap | Slowest, s |\n|---|---|---|---|---|")
    for h, k, digit_bits in NETWORKS:
        topology = f"bh:{h},{k},{2**digit_bits}"
        shapes = partitions_by_shape(h, k, digit_bits)
        kinds = {
            "apart": random_moves(shapes, False, options.moves),
            "overlapping": random_moves(shapes, True, max(1, options.moves // 10)),
        }
        if topology == "bh:4,8,2":
            large = [places for places in shapes if places[0].levels << places[0].stars == 128]
            kinds["all of 128 nodes"] = [
                (source, target)
                for places in large
                for source in places
                for target in places
                if source != target
            ]
        for kind, moves in kinds.items():
            print(row(options.flitcube, topology, kind, moves), flush=True)


if __name__ == "__main__":
    main()
