"""Random traffic through the model and the RTL at once, on a pairwise cover of the parameters."""

import itertools
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from .bench import Bench, CannotCheck, Router, Verdict, all_passed, run

# In the order of Router's fields. At 3 and 7 links the port code gains a bit; past 8 bytes a flit
# gains a word; 3 is no power of two.
BOUNDARIES: list[list[Any]] = [
    [1, 2, 3, 7],
    [1, 4, 9, 128],
    [1, 2, 3, 8, 4096],
    [1, 2, 3, 4],
    [1, 2, 3, 8],
    ["wormhole", "circuit", "cut-through", "store-and-forward"],
    ["round-robin", "fixed", "least-recent"],
    ["all", "one"],
]
# Too slow to build in every pairing. One field of its header fills a flit.
MOST_LINKS = Router(links=62, vcs=2, ports="one")
QUICK = [
    Router(3, 1, 1, 1, 1, "wormhole", "round-robin", "all"),
    Router(2, 1, 3, 2, 3, "circuit", "least-recent", "all"),
    Router(2, 9, 8, 4, 2, "cut-through", "fixed", "one"),
    Router(2, 1, 3, 3, 1, "store-and-forward", "least-recent", "one"),
]
MOST_BUILDS = 40
# Traffic that lacks any of these has not tested what it should.
EVENTS = [
    "blocked_cycles",
    "starved_cycles",
    "one_flit_packets",
    "tailgaters",
    "long_headers",
    "u_turns",
]


def pairs_in(row: tuple[Any, ...]) -> set[tuple[Any, ...]]:
    return set(itertools.combinations(enumerate(row), 2))


def size(router: Router) -> int:
    return router.links * router.vcs * (16 + router.flit_bytes)


def pairwise_cover() -> list[Router]:
    """Greedily takes the router with the most new pairs of values, and of those the smallest."""
    rows = {Router(*row): pairs_in(row) for row in itertools.product(*BOUNDARIES)}
    missing = set().union(*rows.values())
    cover = []
    while missing:
        cover.append(max(rows, key=lambda router: (len(rows[router] & missing), -size(router))))
        missing -= rows[cover[-1]]
    return cover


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
    routers = QUICK if bench.quick else [*pairwise_cover(), MOST_LINKS]
    assert len(routers) <= MOST_BUILDS

    def judge(router: Router) -> Verdict:
        # Each router gets about the same time.
        return compare(bench, router, 50_000 if bench.quick else 36_000_000 // size(router))

    verdicts = bench.judge_all(routers, judge)
    total: Counter[str] = Counter()
    for verdict in verdicts:
        total.update(verdict.tally)
    print(
        f"{len(routers)} builds:", ", ".join(f"{name} {count:,}" for name, count in total.items())
    )
    enough = bench.quick or total["router_cycles"] >= 10_000_000
    return all_passed(verdicts) and enough and all(total[event] > 0 for event in EVENTS)
