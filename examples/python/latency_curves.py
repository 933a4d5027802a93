"""Draws latency against load on an 8 by 8 mesh, with a routing of our own beside two built in.

Usage: latency_curves.py [PICTURE]

The routers and packets are those of Dally and Towles, "Principles and Practices of Interconnection
Networks", chapter 25: 8 virtual channels of 8 flits, and packets of 20 flits.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from typing import Any

import flitcube
from matplotlib.figure import Figure

SIDE = 8
MESH = flitcube.Network(f"mesh:{SIDE}x{SIDE}")
SETTINGS = {"router.vcs": 8, "router.buffer_flits": 8, "router.ports": "one"}
# The flits per node per cycle that the bisection allows uniform traffic.
CAPACITY = 4 / SIDE


@cache
def romm(source: int, target: int) -> list[tuple[list[int], list[str]]]:
    """By way of any node of the smallest rectangle, with a class of channels for each leg."""
    rows, columns = (range(min(ends), max(ends) + 1)
                     for ends in zip(divmod(source, SIDE), divmod(target, SIDE)))
    legs = [(MESH.route(source, SIDE * row + column), MESH.route(SIDE * row + column, target)[1:])
            for row, column in product(rows, columns)]
    return [(there + on, ["lower"] * (len(there) - 1) + ["upper"] * len(on)) for there, on in legs]


ROUTINGS: dict[str, Any] = {"dor": "dor", "ROMM": romm, "valiant": "valiant"}


def curve(pattern: str, routing: str) -> Iterator[tuple[float, float]]:
    """Shares of the capacity with their latencies, until the network saturates."""
    for share in (step / 20 for step in range(1, 20)):
        result = flitcube.traffic(topology=f"mesh:{SIDE}x{SIDE}", set=SETTINGS, packet_flits=20,
                                  pattern=pattern, routing=ROUTINGS[routing], rate=share * CAPACITY)
        if result["saturated"]:
            return
        yield share, result["latency"]["mean"]


def main(picture: str = "latency-curves.png") -> None:
    patterns = ["uniform", "transpose"]
    cases = list(product(patterns, ROUTINGS))
    with ThreadPoolExecutor() as threads:
        curves = dict(zip(cases, threads.map(lambda case: list(curve(*case)), cases)))
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    for axes, pattern in zip(figure.subplots(1, 2, sharey=True), patterns):
        for routing in ROUTINGS:
            points = curves[pattern, routing]
            axes.plot(*zip(*points), marker=".", label=routing)
            print(f"{pattern} {routing}: stable up to {points[-1][0]:.2f} of the capacity")
        axes.set(title=pattern, xlabel="offered load, as a share of the capacity",
                 ylabel="mean latency, cycles", xlim=(0, 1), ylim=(0, 250))
        axes.legend()
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
