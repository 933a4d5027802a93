"""How `ugal` does on dragonflies and fat trees drawn at random, beside `minimal` and `valiant`."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from measure import Bench, print_header, print_row, spread

PATTERNS = ("uniform", "hotspot", "neighbor", "randperm", "bitcomp", "tornado")
PATTERNS_OF_BITS = ("transpose", "bitrev", "shuffle")
# Rates are tried in steps of 3%, from 1/45 to 1.
STEPS = 128


@dataclass(frozen=True)
class Network:
    label: str
    topology: str
    endpoints: int
    # The endpoints of a dragonfly's group, or of a tree's leaf.
    group: int


def as_file(folder: Path, leaves: int, each: int, links: list[tuple[int, int, int]]) -> str:
    rows = [f"{node},s{node // each}," for node in range(leaves * each)]
    rows += [f"s{one},s{other},{cycles}" for one, other, cycles in links]
    file = folder / "switched.csv"
    file.write_text("\n".join(["a,b,cycles", *rows]) + "\n")
    return f"file:{file}"


def dragonfly_sizes(draw: random.Random, most: int) -> tuple[int, int, int]:
    return draw.choice([(p, a, h) for p, a, h in product(range(1, 5), range(2, 9), range(1, 5))
                        if most // 8 <= p * a * (a * h + 1) <= most])


def named_dragonfly(draw: random.Random, most: int, _: Path) -> Network:
    p, a, h = dragonfly_sizes(draw, most)
    name = f"dragonfly:{p},{a},{h}"
    return Network(f"`{name}`", name, p * a * (a * h + 1), p * a)


def wired_dragonfly(draw: random.Random, most: int, folder: Path) -> Network:
    """Each group deals its global links to its switches at random, and they are slow."""
    p, a, h = dragonfly_sizes(draw, most)
    groups = a * h + 1
    cycles = draw.randint(1, 4)
    ports = [draw.sample(range(group * a, group * a + a), a * h, counts=[h] * a)
             for group in range(groups)]
    links = [(group * a + one, group * a + other, 1)
             for group in range(groups) for one, other in combinations(range(a), 2)]
    links += [(ports[one].pop(), ports[other].pop(), cycles)
              for one, other in combinations(range(groups), 2)]
    return Network(f"dragonfly {p},{a},{h}, wired at random", as_file(folder, groups * a, p, links),
                   p * a * groups, p * a)


def named_tree(draw: random.Random, most: int, _: Path) -> Network:
    k, n = draw.choice([(k, n) for k, n in product(range(2, 17), range(2, 6))
                        if most // 8 <= k**n <= most])
    return Network(f"`fattree:{k},{n}`", f"fattree:{k},{n}", k**n, k)


def tapered_tree(draw: random.Random, most: int, folder: Path) -> Network:
    leaves, each = draw.choice([(leaves, each)
                                for leaves, each in product((4, 6, 8, 12, 16), (2, 4, 8, 16))
                                if most // 8 <= leaves * each <= most])
    spines = draw.randint(max(2, each // 4), each)
    links = [(leaf, leaves + spine, 1) for leaf, spine in product(range(leaves), range(spines))]
    return Network(f"{leaves} leaves of {each}, {spines} spines",
                   as_file(folder, leaves, each, links), leaves * each, each)


def patterns_of(network: Network, folder: Path) -> dict[str, str]:
    """By name. In `next group`, each node sends to all nodes of the group after its own."""
    count, size = network.endpoints, network.group
    flows = folder / "next-group.csv"
    flows.write_text("source,target,weight\n" + "".join(
        f"{source},{(source - source % size + size + rank) % count},1\n"
        for source, rank in product(range(count), range(size))))
    names = PATTERNS + (PATTERNS_OF_BITS if count & (count - 1) == 0 else ())
    return {name: name for name in names} | {"next group": f"file:{flows}"}


def rate_of(step: int) -> float:
    return float(1.03**(step - STEPS))


def highest_stable(bench: Bench, traffic: str, known: int = 0) -> int:
    """The last step whose run is surely stable, or `known` if none above it is."""
    def is_stable(step: int) -> bool:
        run = bench.once(f"{traffic} --rate {rate_of(step)}")
        return bool(run.field("settled") and not run.field("saturated"))

    if known > 0 and not is_stable(known + 1):
        return known
    low, high = known, STEPS + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if is_stable(middle) else (low, middle)
    return low


def detours(bench: Bench) -> None:
    """The stable load of ugal, over the better of minimal and valiant, on random networks"""
    makers: dict[str, tuple[Callable[[random.Random, int, Path], Network], ...]] = {
        "dragonflies": (named_dragonfly, wired_dragonfly), "fat trees": (named_tree, tapered_tree)}
    most = 160 if bench.scale >= 0.1 else 16
    draw = random.Random(bench.matrix_seed)
    ratios: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    print_header("Network", "Channels × flits", "Packet", "Worst pattern", "The better", "`ugal`")
    for (family, kinds), index in product(makers.items(), range(bench.scaled(8))):
        network = kinds[index % 2](draw, most, bench.scratch)
        vcs, buffer, packet = draw.choice((2, 4)), draw.choice((8, 16)), draw.choice((2, 4, 8))
        common = (f"traffic --topology {network.topology} --set router.vcs={vcs} "
                  f"--set router.buffer_flits={buffer} --set router.flit_bytes=16 "
                  f"--packet-flits {packet} --seed {draw.randrange(1000)}")
        rows = []
        for name, pattern in list(patterns_of(network, bench.scratch).items())[:bench.scaled(80)]:
            traffic = f"{common} --pattern {pattern} --routing"
            minimal = highest_stable(bench, f"{traffic} minimal")
            better = rate_of(highest_stable(bench, f"{traffic} valiant", minimal))
            own = rate_of(highest_stable(bench, f"{traffic} ugal"))
            ratios[name][family].append(own / better)
            rows.append((own / better, name, better, own))
        print_row(network.label, f"{vcs} × {buffer}", packet, *min(rows)[1:])
    print()
    print_header("Pattern", *(f"{family.capitalize()}, %" for family in makers))
    for name, by_family in ratios.items():
        print_row(name, *(spread_of(by_family[family]) for family in makers))


def spread_of(ratios: list[float]) -> str | None:
    if not ratios:
        return None
    return spread([100 * ratio for ratio in ratios], 0)
