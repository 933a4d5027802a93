"""How often flitcube gives BookSim's answer, over a matrix of random configurations."""

import json
import random
import re
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from booksim_cases import (SWITCHES, Configuration, random_anynet, random_classes, random_grid,
                           random_switches, statements)
from measure import Bench, Run, print_header, print_row, run

Draw = Callable[[random.Random, int], Configuration]

STORED = Path(__file__).parent / "booksim-figures"
TOLERANCES = {"Latency": 0.05, "Latency near the limit": 0.10, "Throughput": 0.10}
# A figure on which BookSim's two seeds differ by more than this is no fair target.
SEED_TOLERANCE = 0.04
SEEDS = (1, 2)
# Of the throughput at full load. Each latency is taken at the first at which BookSim is steady.
SHARES = (0.5, 0.3, 0.15)
HEAVY_SHARES = (0.8,)
# For a network that deadlocks at full load, and so has no such throughput.
FALLING_RATES = [round(0.7 * 0.8**step, 3) for step in range(14)]
BOOKSIM_DEADLOCK = "WARNING: Possible network deadlock"
DEADLOCK_NOTICE = "routes can deadlock"


@dataclass(frozen=True, kw_only=True)
class Case(Configuration):
    """A configuration and BookSim's figures for it: one row of a stored matrix."""

    rate: float
    latency: float
    heavy_rate: float | None = None
    heavy_latency: float | None = None
    # None if it deadlocks there.
    accepted_at_full_load: float | None


@dataclass(frozen=True)
class Miss:
    case: Case
    # Our figures over BookSim's, less 1, by the names of TOLERANCES. None if we gave none.
    figures: dict[str, float | None]
    # BookSim deadlocked, and we did not say that its routes can.
    is_unwarned: bool

    @property
    def has_failed(self) -> bool:
        return self.is_unwarned or None in self.figures.values()

    @property
    def worst(self) -> float:
        return max(abs(miss or 0) for miss in self.figures.values())

    @property
    def agrees(self) -> bool:
        return not self.has_failed and all(abs(miss or 0) <= TOLERANCES[name]
                                           for name, miss in self.figures.items())


def write_case(bench: Bench, configuration: Configuration, rate: float, seed: int) -> Path:
    """One file for both simulators: a period of warm-up, and three that are measured."""
    keys = dict(configuration.keys)
    if configuration.network:
        network = bench.scratch / "case.anynet"
        network.write_text("\n".join(configuration.network) + "\n")
        keys["network_file"] = str(network)
    sizes = configuration.packet_sizes
    # The classes share the load, but at full load each has all of it.
    share = rate if rate >= 1 else rate / len(sizes)
    packets_a_cycle = configuration.nodes * share / max(sizes)
    period = min(max(2000, 2000 / packets_a_cycle), 20_000)
    # Few routers share the load there, so near the limit the latency swings more.
    if keys["topology"] in SWITCHES and rate < 1:
        period *= 3
    path = bench.scratch / "case.booksim"
    path.write_text(statements({
        **keys, "injection_rate": f"{share:.4f}", "seed": seed,
        "sim_type": "throughput" if rate >= 1 else "latency", "warmup_periods": 1,
        "max_samples": 4, "sample_period": round(period)}))
    return path


class BookSim:
    """The real program, on one configuration."""

    def __init__(self, bench: Bench, program: Path, configuration: Configuration) -> None:
        self.bench = bench
        self.program = program
        self.configuration = configuration
        self.has_deadlocked = False

    def once(self, rate: float, seed: int) -> float | None:
        file = write_case(self.bench, self.configuration, rate, seed)
        output = run([self.program, file], stop_at=BOOKSIM_DEADLOCK).output
        self.has_deadlocked |= BOOKSIM_DEADLOCK in output
        label = "Accepted flit rate" if rate >= 1 else "Packet latency"
        # Only the summary of a run that ended well counts its samples.
        by_class = re.findall(label + r" average = (\S+) \(1 samples\)", output)
        if not by_class:
            return None
        return sum(map(float, by_class)) if rate >= 1 else float(by_class[0])

    def figure(self, rate: float) -> float | None:
        """The accepted flits at a rate of 1, and else the latency of the first class.

        None unless the seeds agree."""
        figures = []
        for seed in SEEDS:
            if not (figure := self.once(rate, seed)):
                return None
            figures.append(figure)
        if max(figures) > min(figures) * (1 + SEED_TOLERANCE):
            return None
        return round(statistics.mean(figures), 4 if rate >= 1 else 2)

    def first_steady(self, rates: list[float]) -> tuple[float, float] | tuple[None, None]:
        for rate in (max(round(rate, 3), 0.001) for rate in rates):
            if latency := self.figure(rate):
                return rate, latency
        return None, None

    def case(self) -> Case | None:
        accepted = self.figure(1)
        if accepted is None and not self.has_deadlocked:
            return None
        heavy_rate, heavy_latency = self.first_steady(
            [share * accepted for share in HEAVY_SHARES] if accepted else FALLING_RATES)
        limit = accepted or heavy_rate
        rate, latency = self.first_steady([share * limit for share in SHARES] if limit else [])
        if rate is None or latency is None:
            return None
        return Case(**asdict(self.configuration), rate=rate, latency=latency, heavy_rate=heavy_rate,
                    heavy_latency=heavy_latency, accepted_at_full_load=accepted)


def draw_cases(bench: Bench, program: Path, draw_one: Draw, count: int) -> Iterator[Case]:
    draw = random.Random(bench.matrix_seed)
    found = 0
    for _ in range(4 * count):
        if case := BookSim(bench, program, draw_one(draw, bench.longest_stage)).case():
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


def our_run(bench: Bench, case: Case, rate: float, seed: int) -> Run:
    return run([bench.flitcube, "traffic", "--json", "--booksim",
                write_case(bench, case, rate, seed)])


def our_figure(bench: Bench, case: Case, rate: float) -> float | None:
    """As BookSim.figure(). None if the file is refused or the run fails.

    Near its limit a network deadlocks with some seeds only. BookSim's figures are of runs that did
    not, so ours get as many tries again."""
    figures: list[float] = []
    for seed in range(1, 2 * len(SEEDS) + 1):
        result = our_run(bench, case, rate, seed)
        if result.status == 0:
            fields = result.field()
            first_class = fields.get("classes", [fields])[0]
            figures.append(fields["accepted"] if rate >= 1 else first_class["latency"]["mean"] or 0)
        elif not (result.status == 1 and DEADLOCK_NOTICE in result.output and
                  result.field("deadlock")):
            return None
        if len(figures) == len(SEEDS):
            return statistics.mean(figures)
    return None


def miss_of(bench: Bench, case: Case) -> Miss:
    figures: dict[str, float | None] = {}
    for name, rate, theirs in zip(TOLERANCES, (case.rate, case.heavy_rate, 1),
                                  (case.latency, case.heavy_latency, case.accepted_at_full_load)):
        if rate and theirs:
            ours = our_figure(bench, case, rate)
            figures[name] = ours and ours / theirs - 1
    return Miss(case, figures, case.accepted_at_full_load is None and
                DEADLOCK_NOTICE not in our_run(bench, case, case.rate, SEEDS[0]).output)


def print_agreement(misses: list[Miss]) -> None:
    print_header("Configurations", "Agree", "Refused or failed", "Deadlock in BookSim at full load")
    print_row(len(misses), sum(miss.agrees for miss in misses),
              sum(miss.has_failed for miss in misses),
              sum(miss.case.accepted_at_full_load is None for miss in misses))
    print()
    print_header("Figure", "Compared", "Tolerance", "Median miss", "Worst miss")
    for name, tolerance in TOLERANCES.items():
        sizes = [abs(size) for miss in misses if (size := miss.figures.get(name)) is not None]
        if sizes:
            print_row(name, len(sizes), f"{tolerance:.0%}", f"{statistics.median(sizes):.1%}",
                      f"{max(sizes):.1%}")
    print()
    print_header("The worst", "Rate", *TOLERANCES)
    for place, miss in enumerate(sorted(misses, key=lambda miss: -miss.worst)):
        if place < 3 or not miss.agrees:
            cells = {name: "failed" if size is None else f"{size:+.1%}"
                     for name, size in miss.figures.items()}
            print_row(f"`{miss.case}`", miss.case.rate, *map(cells.get, TOLERANCES))


def compare(bench: Bench, draw_one: Draw, stored: Path) -> None:
    """A new draw only reports. Stored figures are a check, which fails if any is missed."""
    is_new = bench.booksim is not None and bench.matrix is None
    if bench.booksim and is_new:
        cases = list(draw_cases(bench, bench.booksim, draw_one, bench.scaled(40)))
    else:
        cases = load_matrix(bench.matrix or stored)
    if bench.save_matrix:
        save_matrix(bench.save_matrix, cases)
    misses = [miss_of(bench, case) for case in cases]
    print_agreement(misses)
    if not is_new and (wrong := sum(not miss.agrees for miss in misses)):
        sys.exit(f"{wrong} of {len(cases)} configurations disagree with BookSim")


def agreement(bench: Bench) -> None:
    """Latency and throughput of random meshes and tori, beside BookSim's"""
    compare(bench, random_grid, STORED / "grids.json")


def anynets(bench: Bench) -> None:
    """The same for random graphs, up to the load at which they deadlock"""
    compare(bench, random_anynet, STORED / "anynets.json")


def switches(bench: Bench) -> None:
    """The same for fat trees, dragonflies, concentrated meshes and both kinds of butterfly"""
    compare(bench, random_switches, STORED / "switches.json")


def classes(bench: Bench) -> None:
    """The same for several classes of traffic: the latency of that with the shortest packets"""
    compare(bench, random_classes, STORED / "classes.json")
