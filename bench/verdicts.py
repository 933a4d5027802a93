"""How often verdicts of saturation are right, on cases that are drawn at random."""

import random
import statistics
from collections import Counter

from measure import Bench, print_header, print_row

BURSTS = ("20:60", "200:600", "2000:6000")


def random_case(draw: random.Random) -> str:
    """A pattern that loads a few channels far more than the rest, on random routers."""
    dimensions = draw.randint(3, 6)
    network = draw.choice([f"cube:{dimensions}"] * 3 + ["bh:2,3,2", "cube:4 --fail-link 0-1"])
    hotspot = f"hotspot:{draw.randrange(8)}:{draw.choice([0.2, 0.5, 1])}"
    pattern = draw.choice([hotspot] * 4 + ["transpose", "bitrev", "randperm", "bitcomp"])
    flits = draw.choice(["2", "8", "8", "16", "32", "1:0.8,8:0.2"])
    settings = {
        "router.ports": draw.choice(["all", "one"]),
        "router.vcs": draw.choice([1, 1, 2, 4]),
        "router.arbiter": draw.choice(["round-robin", "fixed", "least-recent"]),
        "router.stages": draw.choice([1, 1, 3]),
        "router.switching": draw.choice(["wormhole"] * 3 + ["cut-through"] * (flits in "28")),
        "link.cycles": draw.choice([1, 1, 2, 6]),
        "seed": draw.randrange(1 << 30),
    }
    return f"traffic --topology {network} --pattern {pattern} --packet-flits {flits} " + " ".join(
        f"--set {key}={value}" for key, value in settings.items())


def verdicts(bench: Bench) -> None:
    """Searches for saturation, and single runs on either side of it"""
    draw = random.Random(1)
    shares: list[float] = []
    seconds: list[float] = []
    tallies: dict[tuple[str, str], Counter[str]] = {}
    for _ in range(bench.scaled(150)):
        case = random_case(draw)
        search = bench.once(f"{case} --find-saturation")
        found, bound = search.field("saturation"), search.field("saturation_bound")
        shares.append(found / bound)
        seconds.append(search.seconds)
        burst = f"--burst {draw.choice(BURSTS)}"
        for sources, options in (("steady", ""), ("bursts", burst),
                                 ("bursts, 100,000 cycles", f"{burst} --cycles 100000")):
            for load, rate in (("0.7 × found", 0.7 * found), ("1.3 × bound", 1.3 * bound)):
                result = bench.once(f"{case} {options} --rate {rate}")
                tally = tallies.setdefault((sources, load), Counter())
                tally["sure"] += result.field("settled")
                tally["wrong"] += result.field("settled") and result.field("saturated") != (
                    rate > bound)

    print(f"{len(shares)} cases. Found over bound: {min(shares):.2f} to {max(shares):.3f}, median "
          f"{statistics.median(shares):.2f}; {sum(share > 0.9 for share in shares)} above 0.9.")
    print(f"A search takes {min(seconds):.2f} to {max(seconds):.1f} s, median "
          f"{statistics.median(seconds):.2f}.\n")
    print_header("Sources", "Rate", "Sure", "Sure and wrong")
    for (sources, load), tally in tallies.items():
        print_row(sources, load, tally["sure"], tally["wrong"])
