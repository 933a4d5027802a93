"""The same work for BookSim and CNSim, and what they report of it."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, Run, Speed, run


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
    packet_flits: int = 8
    # BookSim's quickest router, or else its default one.
    speculates: bool = True
    # Of the links between the quarters of a mesh.
    long_link_cycles: int = 1

    @property
    def nodes(self) -> int:
        return int(self.k**self.n)

    @property
    def name(self) -> str:
        return f"{self.n}-cube" if self.k == 2 else " by ".join([str(self.k)] * self.n) + " mesh"

    @property
    def traffic(self) -> str:
        links = ", unequal links" if self.long_link_cycles > 1 else ""
        return (f"{self.name}{links}, load {self.load}, {self.packet_flits}-flit packets, "
                f"{self.vcs} VC{'s' * (self.vcs > 1)} of {self.buffer_flits}")

    def __str__(self) -> str:
        return self.traffic + (", speculative" if self.speculates else "")

    def cycles_for(self, flit_hops: float) -> int:
        hops = self.n * (self.k**2 - 1) / (3 * self.k)
        return max(2, round(flit_hops / (self.nodes * min(self.load, 3 / self.k) * hops)))


def booksim_network(bench: Bench, work: Work) -> str:
    if work.long_link_cycles == 1:
        return f"topology = mesh; k = {work.k}; n = {work.n}; routing_function = dor;"
    lines = []
    for node in range(work.nodes):
        words = [f"router {node} node {node}"]
        for stride in (work.k**axis for axis in range(work.n)):
            here = node // stride % work.k
            for there in (side for side in (here - 1, here + 1) if 0 <= side < work.k):
                cycles = work.long_link_cycles if here + there == work.k - 1 else 1
                words.append(f"router {node + (there - here) * stride} {cycles}")
        lines.append(" ".join(words) + "\n")
    path = bench.scratch / "work.anynet"
    path.write_text("".join(lines))
    return f"topology = anynet; network_file = {path}; routing_function = min;"


def booksim_file(bench: Bench, work: Work) -> Path:
    """One file for both BookSim and flitcube."""
    path = bench.scratch / "work.booksim"
    quickest = ("vc_allocator = separable_input_first; sw_allocator = separable_input_first; "
                "routing_delay = 0; speculative = 1;")
    path.write_text(f"""
        {booksim_network(bench, work)}
        num_vcs = {work.vcs}; vc_buf_size = {work.buffer_flits};
        {quickest if work.speculates else ""}
        traffic = {work.pattern}; packet_size = {work.packet_flits};
        injection_rate_uses_flits = 1; injection_rate = {work.load:.6f}; sim_type = throughput;
        warmup_periods = 1; max_samples = 2; sample_period = {work.cycles // 2}; seed = 1;
        """)
    return path


def figure_after(label: str, result: Run) -> float:
    """The last number that a peer printed after `label`."""
    found = re.findall(re.escape(label) + r"\s*([-+.\de]+)", result.output)
    if not found:
        sys.exit(f"the peer printed no '{label}':\n{result.output[-2000:]}")
    return float(found[-1])


def booksim_speed(program: Path, file: str, work: Work) -> Speed:
    result = run([program, file])
    flits = figure_after("Accepted flit rate average =", result) * work.nodes
    # It counts routers, not links.
    hops = figure_after("Hops average =", result) - 1
    return Speed(flits * hops * figure_after("Time taken is", result), result.seconds)


def cnsim_file(bench: Bench, work: Work, netrace: Path | None = None) -> Path:
    # It warms up for half of simulation_time, measures, and goes on to higher loads.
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
        packet_length = {work.packet_flits}
        [Simulation]
        injection_increment = {work.load}
        simulation_time = {work.cycles * 2 // 3}
        threads = 1
        [Files]
        netrace_file = {netrace}
        output_file = {bench.scratch / "cnsim.csv"}
        log_file = {bench.scratch / "cnsim.log"}
        """)
    return path


def cnsim_speed(bench: Bench, program: Path, work: Work) -> Speed:
    path = cnsim_file(bench, work)
    result = run([program, path], stop_at="Internal Hops:")
    flits = figure_after("Arrived:", result) * work.packet_flits
    return Speed(1.5 * flits * figure_after("Internal Hops:", result), result.seconds)


def cnsim_replay(bench: Bench, program: Path, netrace: Path) -> float:
    """Its seconds, with those of the bzip2 that it starts. It ignores what packets wait for."""
    path = cnsim_file(bench, Work(8, 2, 0, buffer_flits=16, vcs=2, pattern="netrace"), netrace)
    result = run([program, path])
    figure_after("Arrived:", result)
    return result.seconds
