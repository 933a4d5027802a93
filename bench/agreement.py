"""How often flitcube gives BookSim's answer, over a matrix of random configurations."""

import json
import random
import re
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from measure import Bench, print_header, print_row, run

Keys = dict[str, str | int]

LATENCY_TOLERANCE = 0.05
THROUGHPUT_TOLERANCE = 0.10
# A figure on which BookSim's two seeds differ by more than this is no fair target.
SEED_TOLERANCE = 0.04
SEEDS = (1, 2)
# Of the throughput at full load. Latency is taken at the first at which BookSim is steady.
SHARES = (0.5, 0.3, 0.15)
NETWORKS = (("mesh", 2, 4), ("mesh", 2, 5), ("mesh", 2, 6), ("mesh", 3, 3), ("mesh", 4, 2),
            ("mesh", 6, 2), ("mesh", 8, 2), ("torus", 4, 2), ("torus", 5, 2), ("torus", 6, 2),
            ("torus", 8, 2))


@dataclass(frozen=True)
class Case:
    """A configuration and BookSim's figures for it: one row of a stored matrix."""

    keys: Keys
    rate: float
    latency: float
    accepted_at_full_load: float


@dataclass(frozen=True)
class Miss:
    """Our figures over BookSim's, less 1."""

    case: Case
    latency: float
    throughput: float

    @property
    def worst(self) -> float:
        return max(abs(self.latency), abs(self.throughput))

    @property
    def agrees(self) -> bool:
        return (abs(self.latency) <= LATENCY_TOLERANCE and
                abs(self.throughput) <= THROUGHPUT_TOLERANCE)


def random_keys(draw: random.Random, longest_stage: int) -> Keys:
    topology, k, n = draw.choice(NETWORKS)
    bits = (k**n).bit_length() - 1
    patterns = ["uniform"] * 5 + (["tornado", "neighbor"] if k > 2 else [])
    if k**n == 2**bits:
        patterns += ["bitcomp", "bitcomp", "bitrev", "shuffle"]
        patterns += ["transpose"] * 2 if bits % 2 == 0 else []
    seldom_long = [1] * 7 + [longest_stage]
    return {
        "topology": topology, "k": k, "n": n, "routing_function": "dim_order",
        "num_vcs": draw.choice([2, 4, 8, 16] + ([1] if topology == "mesh" else [])),
        "vc_buf_size": draw.choice([2, 4, 8, 8, 16]),
        "routing_delay": draw.choice([0, 0, 1, 1, longest_stage]),
        "vc_alloc_delay": draw.choice(seldom_long),
        "sw_alloc_delay": draw.choice(seldom_long),
        "st_final_delay": draw.choice(seldom_long),
        "speculative": draw.choice([0, 1]),
        "wait_for_tail_credit": draw.choice([0, 0, 1]),
        "credit_delay": draw.choice([0, 1, 2, 3]),
        "packet_size": draw.choice([1, 1, 1, 2, 4, 5, 8, 20]),
        "traffic": draw.choice(patterns),
        "injection_rate_uses_flits": 1,
    }


def statements(keys: Keys) -> str:
    return " ".join(f"{key} = {value};" for key, value in keys.items())


def write_case(bench: Bench, keys: Keys, rate: float, seed: int) -> Path:
    """One file for both simulators: a period of warm-up, and three that are measured."""
    packets_a_cycle = int(keys["k"])**int(keys["n"]) * rate / int(keys["packet_size"])
    period = min(max(2000, 2000 / packets_a_cycle), 20_000)
    path = bench.scratch / "case.booksim"
    path.write_text(statements({
        **keys, "injection_rate": f"{rate:.3f}", "seed": seed,
        "sim_type": "throughput" if rate >= 1 else "latency", "warmup_periods": 1,
        "max_samples": 4, "sample_period": max(round(period * min(bench.scale, 1)), 200)}))
    return path


def over_seeds(figure: Callable[[int], float | None]) -> list[float]:
    """Empty if any seed gives no figure."""
    figures = []
    for seed in SEEDS:
        if not (value := figure(seed)):
            return []
        figures.append(value)
    return figures


def booksim_figure(bench: Bench, program: Path, keys: Keys, rate: float) -> float | None:
    """The accepted flits at a rate of 1, and else the latency. None unless the seeds agree."""
    label = "Accepted flit rate" if rate >= 1 else "Packet latency"

    def once(seed: int) -> float | None:
        output = run([program, write_case(bench, keys, rate, seed)]).output
        # Only the summary of a run that ended well counts its samples.
        found = re.search(label + r" average = (\S+) \(1 samples\)", output)
        return float(found[1]) if found else None

    figures = over_seeds(once)
    if not figures or max(figures) > min(figures) * (1 + SEED_TOLERANCE):
        return None
    return statistics.mean(figures)


def measure_booksim(bench: Bench, program: Path, keys: Keys) -> Case | None:
    accepted = booksim_figure(bench, program, keys, 1)
    if accepted is None:
        return None
    for share in SHARES:
        rate = max(round(share * accepted, 3), 0.001)
        if latency := booksim_figure(bench, program, keys, rate):
            return Case(keys, rate, round(latency, 2), round(accepted, 4))
    return None


def draw_cases(bench: Bench, program: Path, count: int) -> Iterator[Case]:
    draw = random.Random(bench.matrix_seed)
    found = 0
    for _ in range(4 * count):
        if case := measure_booksim(bench, program, random_keys(draw, bench.longest_stage)):
            yield case
            found += 1
        if found == count:
            return
    sys.exit(f"{program} gave steady figures for only {found} of {4 * count} configurations")


def save_matrix(path: Path, cases: list[Case]) -> None:
    path.write_text("[\n" + ",\n".join(json.dumps(asdict(case)) for case in cases) + "\n]\n")


def load_matrix(path: Path) -> list[Case]:
    try:
        cases = [Case(**row) for row in json.loads(path.read_text())]
    except (OSError, TypeError, ValueError) as error:
        sys.exit(f"{path} is no stored matrix: {error}")
    return cases or sys.exit(f"{path} holds no configuration")


def our_figure(bench: Bench, keys: Keys, rate: float) -> float | None:
    """As booksim_figure(). None if the file is refused or the run fails."""
    def once(seed: int) -> float | None:
        file = write_case(bench, keys, rate, seed)
        result = run([bench.flitcube, "traffic", "--booksim", file, "--json"])
        path = ("accepted",) if rate >= 1 else ("latency", "mean")
        return float(result.field(*path) or 0) if result.status == 0 else None

    figures = over_seeds(once)
    return statistics.mean(figures) if figures else None


def miss_of(bench: Bench, case: Case) -> Miss | None:
    latency = our_figure(bench, case.keys, case.rate)
    accepted = our_figure(bench, case.keys, 1)
    if latency is None or accepted is None:
        return None
    return Miss(case, latency / case.latency - 1, accepted / case.accepted_at_full_load - 1)


def print_agreement(bench: Bench, cases: list[Case]) -> None:
    results = [miss_of(bench, case) for case in cases]
    misses = sorted((miss for miss in results if miss), key=lambda miss: -miss.worst)
    agreeing = sum(miss.agrees for miss in misses)
    print_header("Configurations",
                 f"Within {LATENCY_TOLERANCE:.0%} on latency and {THROUGHPUT_TOLERANCE:.0%} on throughput",
                 "Refused or failed", "Median miss", "Worst miss")
    sizes = [miss.worst for miss in misses]
    print_row(len(cases), f"{agreeing} ({agreeing / len(cases):.0%})", len(cases) - len(misses),
              *((f"{statistics.median(sizes):.1%}", f"{sizes[0]:.1%}") if sizes else (None, None)))
    print()
    print_header("The worst", "Rate", "Latency", "Throughput")
    for case, result in zip(cases, results):
        if result is None:
            print_row(f"`{statements(case.keys)}`", case.rate, None, None)
    for place, miss in enumerate(misses):
        if place < 3 or not miss.agrees:
            print_row(f"`{statements(miss.case.keys)}`", miss.case.rate, f"{miss.latency:+.1%}",
                      f"{miss.throughput:+.1%}")


def agreement(bench: Bench) -> None:
    """Latency and throughput of random configurations, beside BookSim's"""
    if bench.matrix:
        cases = load_matrix(bench.matrix)
    elif bench.booksim:
        cases = list(draw_cases(bench, bench.booksim, bench.scaled(40)))
    else:
        draw = random.Random(bench.matrix_seed)
        figures = [our_figure(bench, random_keys(draw, bench.longest_stage), 1)
                   for _ in range(bench.scaled(40))]
        print("There is nothing to compare with: give --booksim or --matrix.",
              f"{sum(figure is not None for figure in figures)} of {len(figures)} configurations run.")
        if None in figures:
            sys.exit(1)
        return
    if bench.save_matrix:
        save_matrix(bench.save_matrix, cases)
    print_agreement(bench, cases)
