"""The same work for BookSim and CNSim, and what they report of it."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, Run, Speed, run

PACKET_FLITS = 8


@dataclass(frozen=True)
class Work:
    """Traffic on a k-ary n-mesh with dimension-order routes. Half of the cycles are warm-up."""

    k: int
    n: int
    load: float
    cycles: int = 0
    buffer_flits: int = 8
    vcs: int = 1
    pattern: str = "uniform"

    @property
    def nodes(self) -> int:
        return int(self.k**self.n)

    @property
    def name(self) -> str:
        return f"{self.n}-cube" if self.k == 2 else f"{self.k} by {self.k} mesh"

    def cycles_for(self, flit_hops: float) -> int:
        hops = self.n * (self.k**2 - 1) / (3 * self.k)
        return max(2, round(flit_hops / (self.nodes * self.load * hops)))


def booksim_file(bench: Bench, work: Work) -> Path:
    """One file for both BookSim and flitcube."""
    path = bench.scratch / "work.booksim"
    path.write_text(f"""
        topology = mesh; k = {work.k}; n = {work.n}; routing_function = dor;
        num_vcs = {work.vcs}; vc_buf_size = {work.buffer_flits};
        vc_allocator = separable_input_first; sw_allocator = separable_input_first;
        routing_delay = 0; speculative = 1;
        traffic = {work.pattern}; packet_size = {PACKET_FLITS};
        injection_rate_uses_flits = 1; injection_rate = {work.load:.6f};
        latency_thres = 2000.0;
        warmup_periods = 1; max_samples = 2; sample_period = {work.cycles // 2}; seed = 1;
        """)
    return path


def figure_after(label: str, result: Run) -> float:
    """The last number that a peer printed after `label`."""
    found = re.findall(re.escape(label) + r"\s*([-+.\de]+)", result.output)
    if not found:
        sys.exit(f"the peer printed no '{label}':\n{result.output[-2000:]}")
    return float(found[-1])


def booksim_speed(program: Path, file: Path, work: Work, flit_hops: float) -> Speed:
    """BookSim counts no flit-hops, so it is credited with those that the file gave flitcube."""
    result = run([program, file])
    if figure_after("Time taken is", result) < work.cycles - 1:
        sys.exit(f"BookSim stopped early:\n{result.output[-2000:]}")
    return Speed(flit_hops, result.seconds)


def cnsim_speed(bench: Bench, program: Path, work: Work) -> Speed:
    # It warms up for half of simulation_time, measures, and goes on to higher loads.
    measured = work.cycles * 2 // 3
    path = bench.scratch / "work.ini"
    path.write_text(f"""
        [Network]
        topology = SingleChipMesh
        scale = {work.k}
        routing_algorithm = XY
        buffer_size = {work.buffer_flits}
        vc_number = {work.vcs}
        [Workload]
        traffic = {work.pattern}
        packet_length = {PACKET_FLITS}
        [Simulation]
        injection_increment = {work.load}
        simulation_time = {measured}
        threads = 1
        [Files]
        output_file = {bench.scratch / "cnsim.csv"}
        log_file = {bench.scratch / "cnsim.log"}
        """)
    result = bench.median(lambda: run([program, path], stop_at="Internal Hops:"))
    flits = figure_after("Arrived:", result) * PACKET_FLITS
    return Speed(1.5 * flits * figure_after("Internal Hops:", result), result.seconds)
