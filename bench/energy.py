"""How well --energy's table foretells the netlist."""

import random
from collections.abc import Callable

from measure import Bench, print_header, print_row

PATTERNS = ["uniform", "bitcomp", "bitrev", "transpose", "shuffle", "randperm", "neighbor", "hotspot"]


def random_move(draw: random.Random) -> str:
    free = draw.randint(1, 3)
    places: list[str] = []
    while len(set(places)) < 2:
        places = ["".join(draw.sample([draw.choice("01") for _ in range(4 - free)] + ["x"] * free, 4))
                  for _ in range(2)]
    return f"migrate --from {places[0]} --to {places[1]} --bytes {draw.randint(1, 16)}KiB"


def energy(bench: Bench) -> None:
    """The table's energy over the simulated netlist's, on random work for default 4-cube routers"""
    draw = random.Random(1)

    def traffic(shortest: int, longest: int) -> str:
        return (f"traffic --topology cube:4 --pattern {draw.choice(PATTERNS)} --cycles 2000 "
                f"--rate {0.02 * 50 ** draw.random():.3f} --seed {draw.randrange(1000)} "
                f"--packet-flits {draw.randint(shortest, longest)}")

    print_header("Work", "Runs", "Least", "Most")
    kinds: dict[str, Callable[[], str]] = {
        "packets of 4 to 32 flits": lambda: traffic(4, 32),
        "migrations": lambda: random_move(draw),
        "packets of 2 or 3 flits": lambda: traffic(2, 3),
        "packets that are all header": lambda: traffic(1, 1),
    }
    for name, command in kinds.items():
        ratios = []
        for _ in range(bench.scaled(20)):
            priced = bench.once(f"{command()} --energy osu018 --energy-netlist").field("energy")
            ratios.append(priced["routers_pj"] / priced["netlist_pj"])
        print_row(name, len(ratios), min(ratios), max(ratios))
