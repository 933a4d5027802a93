#!/usr/bin/env python3
"""Synthesizes the routers that `synth --estimate` rests on, and writes app/synth/osu018_areas.csv.

The draw is seeded, so the same RTL and Yosys give the same file. It takes about 10 CPU minutes.
Syntheses are cached, so an interrupted run goes on where it was.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
# `links`, and `router.*` settings. A switch has the ports `none`.
Router = dict[str, Any]

# A value that is repeated is drawn more often.
VALUES: dict[str, list[Any]] = {
    "links": [2, 3, 4, 4, 5, 6, 7, 8, 10],
    "flit_bytes": [1, 2, 3, 4, 4, 6, 8, 8, 16],
    "buffer_flits": [1, 2, 3, 4, 4, 5, 8, 8, 12, 16, 32],
    "stages": [1, 1, 1, 2, 2, 3, 4],
    "switching": ["wormhole"] * 4 + ["circuit", "cut-through", "store-and-forward"],
    "vcs": [1, 1, 2, 2, 2, 3, 4, 4, 4, 8],
    "arbiter": ["round-robin"] * 3 + ["fixed", "least-recent"],
    "ports": ["all", "all", "all", "one", "one", "none"],
    "head_cycles": [0, 0, 0, 1, 2, 3],
    "vc_allocator": ["combined", "combined", "speculative", "separate"],
    "vc_release": ["tail", "tail", "credit"],
    "crossbar": ["per-vc", "per-input"],
    "input_speedup": [1, 1, 2],
    "vc_matching": ["output-first", "input-first"],
    "switch_matching": ["output-first", "input-first"],
    "vc_choice": ["free", "free", "kept"],
    "vnets": [1, 1, 1, 1, 2, 2, 3, 4],
    "priority": ["none", "strict"],
    "starvation_limit": [0, 0, 7, 64],
    "multicast": [False, False, True],
    "adaptive": [False, False, True],
}
SIZING = ["links", "flit_bytes", "buffer_flits", "vcs", "ports", "vc_allocator"]
# What the routers are for, the seed, how many, the least and most rough_size(), and what is given.
DRAWS: list[tuple[str, int, int, int, int, Router]] = [
    ("fitted", 0, 36, 0, 2_500, {}),
    ("fitted", 1, 6, 2_500, 6_000, {}),
    ("fitted", 4, 6, 0, 2_500, {"vnets": 2, "priority": "strict"}),
    ("held-out", 2, 24, 0, 5_000, {}),
    ("held-out", 5, 1, 16_000, 24_000, {"flit_bytes": 16, "ports": "all"}),
    ("held-out", 6, 1, 16_000, 24_000, {"buffer_flits": 32, "ports": "all"}),
    ("held-out", 3, 3, 8_000, 20_000, {}),
    ("held-out", 7, 5, 0, 900, {}),
    ("held-out", 8, 2, 0, 8_000, {"links": 16}),
]
# Tiny, and between them they have every module of rtl/. A test synthesizes them again.
PROBES: list[Router] = [
    {"links": 2, "ports": "one", "flit_bytes": 1, "buffer_flits": 2, "vcs": 2, "stages": 2,
     "switching": "circuit", "multicast": True, "adaptive": True},
    {"links": 1, "ports": "all", "flit_bytes": 1, "buffer_flits": 2, "vnets": 2, "head_cycles": 2,
     "switching": "cut-through", "arbiter": "least-recent", "vc_allocator": "speculative",
     "crossbar": "per-input", "priority": "strict", "starvation_limit": 3},
]


def rough_size(router: Router) -> float:
    """As if all were flip-flops. A synthesis takes about a second for each 400."""
    links, vcs, bits = router["links"], router["vcs"] * router["vnets"], 8 * router["flit_bytes"]
    buffers = vcs * (links + {"all": links, "one": 1, "none": 0}[router["ports"]])
    size = buffers * (router["buffer_flits"] * bits + 40 + 4 * links * vcs + links * bits / 8)
    if router["vc_allocator"] != "combined":
        size += buffers**2 * (buffers if router["arbiter"] == "least-recent" else 4)
    return float(size)


def drawn_router(draw: random.Random, least: int, most: int, given: Router) -> Router:
    while True:
        # Some are kept for many tries, or the limit would leave few but the smallest of each.
        kept = {key: draw.choice(VALUES[key]) for key in draw.sample(SIZING, 4)} | given
        for _ in range(30):
            router = {key: draw.choice(values) for key, values in VALUES.items()} | kept
            if router["vcs"] * router["vnets"] <= 16 and least < rough_size(router) <= most:
                return router


def drawn_routers() -> Iterator[tuple[str, Router]]:
    for use, seed, count, least, most, given in DRAWS:
        draw = random.Random(seed)
        for _ in range(count):
            yield use, drawn_router(draw, least, most, given)


def synthesized(flitcube: Path, use: str, router: Router) -> dict[str, Any]:
    settings = dict(router)
    links = settings.pop("links")
    topology = f"cube:{links}"
    if router["ports"] == "none":
        topology = f"fattree:{links},1"
        del settings["ports"]
    words = [str(flitcube), "synth", "--device", "osu018", "--area-only", "--topology", topology]
    for key, value in settings.items():
        words += ["--set", f"router.{key}={str(value).lower()}"]
    result = json.loads(subprocess.check_output([*words, "--json"]))
    row = {"use": use, "area_um2": round(result["area_um2"]), "links": result["link_ports"],
           **result["config"]["router"], "ports": router["ports"]}
    print(f"{use}: {row['area_um2']:,} µm²", file=sys.stderr)
    return {key: str(value).lower() for key, value in row.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flitcube", type=Path, default=ROOT / "build" / "flitcube")
    flitcube = parser.parse_args().flitcube
    routers = [*(("probe", router) for router in PROBES), *drawn_routers()]
    rows = [synthesized(flitcube, use, router) for use, router in routers]
    with open(ROOT / "app" / "synth" / "osu018_areas.csv", "w", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


if __name__ == "__main__":
    main()
