#!/usr/bin/env python3
"""How near a migration comes to its bound, over random links files and random moves."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from planner import cpu_seconds, partitions_by_shape

# Each as h, k and log2(s). With one level it is the k-cube.
NETWORKS = [(1, 4, 1), (1, 6, 1), (1, 8, 1), (4, 3, 1), (3, 2, 2), (4, 6, 1)]
# As `cycles,cycles_per_flit`. With default buffers they carry from 1/8 to 4/5 of a flit a cycle.
SLOW_LINKS = ["1,2", "1,3", "1,4", "2,8", "4,1", "8,1", "6,2"]


def links_of(h: int, k: int, digit_bits: int) -> list[tuple[int, int]]:
    bits = k * digit_bits
    links = []
    for node in range(h << bits):
        links += [(node, node | 1 << bit) for bit in range(bits) if not node >> bit & 1]
        level = node >> bits
        for flips in range(1 << digit_bits if level + 1 < h else 0):
            links.append((node, (node ^ flips << level * digit_bits) + (1 << bits)))
    return links


def random_links_file(chance: random.Random, h: int, k: int, digit_bits: int) -> str:
    """One or two slow dimensions, or else a tenth to a half of the links, each drawn alone."""
    if chance.random() < 1 / 3:
        slow = chance.sample(range(k * digit_bits + (h > 1)), chance.choice([1, 2]))
        rows = [f"{dimension},,,{chance.choice(SLOW_LINKS)}" for dimension in slow]
    else:
        links = links_of(h, k, digit_bits)
        pairs = chance.sample(links, int(len(links) * chance.choice([0.1, 0.25, 0.5])))
        rows = [f",{a},{b},{chance.choice(SLOW_LINKS)}" for a, b in pairs]
    return "\n".join(["dimension,a,b,cycles,cycles_per_flit", *rows, ""])


def random_move(chance: random.Random, h: int, k: int, digit_bits: int) -> list[str]:
    """The shape is drawn first. A job has at most 32 nodes."""
    while True:
        if h == 1:
            stars = chance.randrange(min(k, 6))
            places = [["x"] * stars + chance.choices("01", k=k - stars) for _ in range(2)]
            move = ["".join(chance.sample(place, k)) for place in places]
        else:
            shapes = partitions_by_shape(h, k, digit_bits)
            shape = chance.choice([one for one in shapes if one[0].levels << one[0].stars <= 32])
            move = [str(chance.choice(shape)) for _ in range(2)]
        if move[0] != move[1]:
            return move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/flitcube"
    parser.add_argument("--flitcube", type=Path, default=built)
    parser.add_argument("--moves", type=int, default=30, help="on each network")
    parser.add_argument("--bytes", default="1MiB")
    options = parser.parse_args()
    print("| Network | Within 10% | Least | Median | Worst | Blocked cycles | Slowest, s |")
    print("|---|---|---|---|---|---|---|")
    for h, k, digit_bits in NETWORKS:
        topology = f"cube:{k}" if h == 1 else f"bh:{h},{k},{2**digit_bits}"
        chance = random.Random(topology)
        ratios, blocked, slowest = [], 0, 0.0
        for _ in range(options.moves):
            source, target = random_move(chance, h, k, digit_bits)
            with tempfile.NamedTemporaryFile("w", suffix=".csv") as links:
                links.write(random_links_file(chance, h, k, digit_bits))
                links.flush()
                command = [str(options.flitcube), "migrate", "--json", "--topology", topology]
                command += ["--from", source, "--to", target, "--bytes", options.bytes]
                # The bound is for the network, so a copy out of a spare buffer takes one cycle.
                command += ["--links", links.name, "--set", f"node.copy_bytes_per_cycle={2**30}"]
                start = cpu_seconds()
                result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
            slowest = max(slowest, cpu_seconds() - start)
            ratios.append(result["cycles"] / result["bound_cycles"])
            blocked += result["blocked_cycles"]
        print(
            f"| {topology} | {sum(ratio <= 1.1 for ratio in ratios)} of {len(ratios)} "
            f"| {min(ratios):.3f} | {statistics.median(ratios):.3f} | {max(ratios):.3f} "
            f"| {blocked} | {slowest:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
