"""Sweeps the routers of an experiment, and keeps those that no other beats in step time and area.

Usage: pareto.py [PICTURE]
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

import flitcube
import pandas
from matplotlib.figure import Figure

NETWORK = "cube:4"
EXPERIMENT = {
    "topology": NETWORK,
    "job": {"train": {"steps": 5, "step": [{"compute": 1000},
                                           {"op": "all-reduce", "bytes": "16KiB"}]}},
    "traffic": {"control": {"rate": 0.05}},
}
CHOICES: dict[str, list[Any]] = {
    "router.flit_bytes": [2, 4, 8, 16],
    "router.buffer_flits": [2, 4, 8],
    "router.ports": ["one", "all"],
}


def measure(values: tuple[Any, ...]) -> dict[str, Any]:
    settings = dict(zip(CHOICES, values))
    job = flitcube.run(EXPERIMENT, set=settings)["workloads"]["train"]
    area = flitcube.synth(topology=NETWORK, set=settings, estimate=True)["estimated_area_um2"]
    return settings | {"step_cycles": job["step_cycles"]["mean"], "mm2": area / 1e6}


def main(picture: str = "pareto.png") -> None:
    with ThreadPoolExecutor() as threads:
        points = pandas.DataFrame(threads.map(measure, product(*CHOICES.values())))
    points = points.sort_values(["mm2", "step_cycles"])
    front = points[points.step_cycles < points.step_cycles.cummin().shift(fill_value=float("inf"))]
    print(front.to_string(index=False))

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.plot(points.mm2, points.step_cycles, ".", color="gray")
    axes.step(front.mm2, front.step_cycles, "o-", where="post")
    axes.set(xlabel="area of a router, mm²", ylabel="cycles a step", yscale="log")
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
