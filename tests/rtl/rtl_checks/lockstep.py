"""Random traffic through the model and the RTL at once. Each output must agree in each cycle.

Each set of parameters needs its own build of the RTL. So the builds are a pairwise cover: any two
values of different parameters occur together in one, unless that is too large to build.
tests/rtl/lockstep makes the traffic. Easy traffic would prove little, so the check also fails
unless it has had each of EVENTS.
"""

import itertools
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from .bench import Bench, CannotCheck, Router, Verdict, all_passed, output_of, run

# At 3 and 7 links the port code gains a bit; past 8 bytes a flit gains a word; 3 is no power of 2.
# Every other setting takes the values that the program's own table gives.
BOUNDARIES: dict[str, list[Any]] = {
    "links": [1, 2, 3, 7],
    "flit_bytes": [1, 4, 9, 128],
    "buffer_flits": [1, 2, 3, 8, 4096],
    "stages": [1, 2, 3, 8],
    "vcs": [1, 2, 3, 16],
    "head_cycles": [0, 1, 2, 8],
    "input_speedup": [1, 2, 16],
    "vnets": [1, 2, 3],
    "starvation_limit": [0, 1, 5],
}
# Too slow to build in every pairing. A flit has room for one field of its header.
MOST_LINKS = Router(links=64, flit_bytes=2, vcs=2, ports="one")
MECHANISMS = {"vnets": 2, "priority": "strict", "multicast": "true", "adaptive": "true"}
QUICK = [
    Router(3, 1, 1, 1, 1, "wormhole", "round-robin", "all"),
    Router(2, 1, 3, 2, 3, "circuit", "least-recent", "all"),
    Router(2, 9, 8, 4, 2, "cut-through", "fixed", "one"),
    Router(2, 1, 3, 3, 1, "store-and-forward", "least-recent", "one"),
    Router(2, 1, 3, 2, 3, ports="one").having(
        {"head_cycles": 2, "vc_allocator": "separate", "crossbar": "per-input"}
    ),
    Router(1, 1, 2, 8, 9, arbiter="least-recent").having(
        {"vc_allocator": "speculative", "vc_release": "credit"}
    ),
    Router(2, 1, 2, 1, 3, ports="one").having(
        {
            "vc_allocator": "speculative",
            "crossbar": "per-input",
            "input_speedup": 2,
            "vc_matching": "input-first",
            "switch_matching": "input-first",
        }
    ),
    # Heads reserve virtual channels in these two.
    Router(2, 1, 2, 1, 3),
    Router(2, 1, 5, 1, 5, "cut-through", ports="one").having({"vc_choice": "kept"}),
    Router(2, 1, 3, 2, 2, "circuit").having({**MECHANISMS, "starvation_limit": 3}),
    Router(2, 1, 5, 1, 2, "cut-through", ports="one").having(
        {**MECHANISMS, "vc_allocator": "speculative", "crossbar": "per-input", "head_cycles": 1}
    ),
]
CANDIDATES = 20_000
MOST_BUILDS = 60
# Traffic that lacks any of these has not tested what it should.
EVENTS = [
    "blocked_cycles",
    "starved_cycles",
    "one_flit_packets",
    "tailgaters",
    "long_headers",
    "u_turns",
    "copies",
    "adaptive_packets",
]


def values_to_try(bench: Bench) -> dict[str, list[Any]]:
    """Of a setting that BOUNDARIES lacks, the default comes first."""
    rows = map(str.split, output_of([bench.build / "tests/flitcube_lockstep"]).splitlines())
    return {**{key.removeprefix("router."): values for key, *values in rows}, **BOUNDARIES}


def size(router: Router) -> int:
    buffers = router.links * router.vcs * int(str(router.values().get("vnets", 1)))
    has_allocator = router.values().get("vc_allocator", "combined") != "combined"
    return buffers * (16 + router.flit_bytes + (buffers if has_allocator else 0))


def pairwise_cover(values: dict[str, list[Any]]) -> list[Router]:
    """Greedily takes the router with the most new pairs of values, and of those the smallest."""
    draw = random.Random(1)
    pairs = {}
    for _ in range(CANDIDATES):
        row = {key: draw.choice(choices) for key, choices in values.items()}
        # Its allocator's matrices of ages would take half an hour to build and run.
        ranks_buffers = row["arbiter"] == "least-recent" and row["vc_allocator"] != "combined"
        all_vcs = row["vnets"] * row["vcs"]
        if all_vcs <= 16 and not (ranks_buffers and row["links"] * all_vcs > 32):
            pairs[Router().having(row)] = set(itertools.combinations(row.items(), 2))
    missing = set().union(*pairs.values())
    cover = []
    while missing:
        cover.append(max(pairs, key=lambda router: (len(pairs[router] & missing), -size(router))))
        missing -= pairs[cover[-1]]
    return cover


def quick_share(values: dict[str, list[Any]]) -> list[Router]:
    """QUICK, and a router for each value of a policy or a new setting that it lacks."""
    routers = list(QUICK)
    for key, (_, *others) in values.items():
        for value in others if key not in BOUNDARIES else []:
            if all(router.values().get(key) != value for router in routers):
                routers.append(Router(links=2, buffer_flits=3, vcs=2).having({key: value}))
    return routers


def compare(bench: Bench, router: Router, router_cycles: int) -> Verdict:
    """Fails if the two differ, or if the RTL stops the simulation."""
    program = bench.build / "tests/flitcube_lockstep"
    words = [program, router.links, router_cycles, bench.rtl_dir, f"seed={bench.seed}"]
    result = run([*words, *router.settings()], env=bench.env)
    if result.returncode == 1:
        return Verdict(False, result.stdout.strip())
    if result.returncode != 0:
        raise CannotCheck(f"{router}: {result.stdout}")
    tally = {name: int(count) for name, count in map(str.split, result.stdout.splitlines())}
    return Verdict(True, f"equal for {tally['router_cycles']:,} router-cycles", tally)


def compare_copy(bench: Bench, folder: Path, router: Router) -> Verdict:
    return compare(replace(bench, rtl_dir=folder), router, 40_000)


def check(bench: Bench) -> bool:
    values = values_to_try(bench)
    routers = quick_share(values) if bench.quick else [*pairwise_cover(values), MOST_LINKS]
    assert len(routers) <= MOST_BUILDS

    def judge(router: Router) -> Verdict:
        # Each router gets about the same time.
        return compare(bench, router, 50_000 if bench.quick else 57_000_000 // size(router))

    verdicts = bench.judge_all(routers, judge)
    total: Counter[str] = Counter()
    for verdict in verdicts:
        total.update(verdict.tally)
    print(
        f"{len(routers)} builds:", ", ".join(f"{name} {count:,}" for name, count in total.items())
    )
    enough = bench.quick or total["router_cycles"] >= 10_000_000
    return all_passed(verdicts) and enough and all(total[event] > 0 for event in EVENTS)
