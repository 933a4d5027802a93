"""Exports fabrics, and runs the commands of their README in a folder that holds nothing else.

Each must lint clean and pass its testbench. Some also pass as Yosys reads them, or place and route
on an iCE40. The full check adds networks and routers that are drawn from the seed. To show that the
testbenches can fail, faults are planted in exports, and each must be named for what it is.
"""

import random
import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from .bench import ROOT, Bench, Verdict, all_passed, output_of, replace_first, run

# How the lines of the README begin, and then commands of our own.
LINT, ICARUS, VERILATOR = "verilator --lint", "iverilog", "verilator --binary"
YOSYS, NEXTPNR = "yosys", "nextpnr"
AS_YOSYS_READS_IT, LINT_HOSTS, LINT_MACHINE_HOSTS = "netlist", "hosts", "machine hosts"
NETLIST_COMMAND = f"""
yosys -q -p "read_verilog -sv -Irtl $(xargs < files.f); prep -flatten -top flitcube_self_test; \
write_verilog netlist.v" &&
iverilog -g2012 -o netlist netlist.v {ROOT}/tests/rtl/flitcube_self_test_host.sv && vvp netlist
"""
LINT_FUNCTION = """
set -e
lint() { verilator --lint-only --timing -Wall -Irtl --top-module "$(basename "$1" .sv)" \\
  -f files.f "$@"; }
"""
MACHINE_HOSTS_COMMAND = f"""{LINT_FUNCTION}
lint flitcube_machine_tb.sv -f test_files.f
lint {ROOT}/tests/rtl/flitcube_cores_link.sv -f test_files.f
"""
HOSTS_COMMAND = f"""{LINT_FUNCTION}
for host in flitcube_fabric_tb.sv {ROOT}/tests/rtl/*_host.sv; do lint "$host"; done
lint {ROOT}/tests/rtl/flitcube_script_host.sv -DRAW
"""
NETWORKS = ROOT / "examples/networks"


class Fault(NamedTuple):
    """A piece of a module, what takes its place, and a pattern for what the testbench must say."""

    module: str
    before: str
    after: str
    failure: str


@dataclass(frozen=True)
class Export:
    topology: str
    settings: str = ""
    tools: tuple[str, ...] = (LINT, ICARUS)
    options: str = ""
    fault: Fault | None = None
    # Of the testbench, under Icarus.
    seed: int = 1

    def __str__(self) -> str:
        fault = self.fault and f"with `{self.fault.after}`"
        return " ".join(filter(None, [self.topology, self.settings, self.options, fault]))


def planted(topology: str, settings: str, *fault: str, options: str = "") -> Export:
    return Export(topology, settings, (ICARUS,), options, Fault(*fault))


AT_A_PORT = r"node \d, m_axis port \d, cycle \d+: packet \d+ of node \d "
ADAPTIVE = "--routing adaptive"
FAULTS = [
    planted("cube:2", "router.vcs=2", "router", 'KEEPS_VC(VC_CHOICE == "kept")', "KEEPS_VC(1'b0)",
            AT_A_PORT + "comes twice, or after a later one"),
    planted("cube:1", "", "stream_receiver", "label[DEST_BITS+:ID_BITS]", "'0",
            AT_A_PORT + "has the wrong TID"),
    planted("cube:2", "", "stream_sender", "DEST_BITS'(NODE)", "DEST_BITS'(NODE == 3 ? 2 : NODE)",
            "of node 2 has the wrong sender"),
    planted("cube:2", "", "raw_fabric", "} = out_beat;", "} = out_beat ^ (P == 5) << 20;",
            "node 2, m_axis port 1, .* has the wrong bytes"),
    planted("cube:1", "", "stream_receiver", "tlast_o ? flit[KeepBits-1:0] : '1", "'1",
            AT_A_PORT + "has the wrong bytes"),
    planted("cube:1", "", "route_stage", "<= pop_o;", "<= pop_o && !tail_i;",
            r"node \d, (m_axis: packet .* never comes|s_routed: it never takes)"),
    planted("cube:1", "", "intake", ">= ENDPOINTS", ">= 1",
            r"node \d, s_routed, cycle \d+: an error pin is wrong"),
    planted("cube:1", "", "fabric", ".loop_valid_i(valid && loops)", ".loop_valid_i(1'b0)",
            r"node (\d), m_axis: packet \d+ of node \1 never comes"),
    planted("cube:1", "router.vnets=2", "injector", "VC_BITS'(FIRST_VC) + ", "",
            "vnet 0, " + AT_A_PORT),
    planted("mesh:3", "router.multicast=true", "header_decoder", "MULTICAST && EJECTS", "1'b0",
            r"node 1, m_axis: packet \d+ of node [02] never comes"),
    planted("cube:2", "router.ports=one", "fabric", "INTERLEAVES(Kinds == 4'b0001)",
            "INTERLEAVES(1'b1)", AT_A_PORT, options=ADAPTIVE),
]
DMA = "--nodes dma"
MACHINE_FAULTS = [planted("cube:1", "", *fault, options=DMA) for fault in [
    ("memory_port", "|| !may_read)", ")", "m_axi_ar: VALID falls before READY"),
    ("memory_port", "&& (!m_axi_wvalid || m_axi_wready)", "", "m_axi_w: the payload changes"),
    ("register_port", " || s_axil_rvalid && !s_axil_rready", "",
     "s_axil_r: VALID falls|a read has the wrong answer"),
    ("line_reader", "from_i >> ByteBits << ByteBits", "from_i", "not one whole line"),
    ("line_writer", "ByteBits : '0", "ByteBits : 32'h10000", "an address lies outside"),
    ("line_reader", "chunk_end > LineBytes ? 2 : 1", "1", "a byte is wrong|is unknown"),
    ("network_interface", "{node_i, out_flit}", "{~node_i, out_flit}", "the wrong source"),
    ("event_queue", "&& !set_timer_i && (", "&& (", "an event too many"),
    ("send_barrier", "any_busy_i && (", "1'b0 && (", "a byte is wrong"),
    ("write_tracker", "& ~taken", "", "a register reads wrong"),
    ("event_gate", "is_due && (stored_i || is_early) ||", "1'b0 &&", "never finishes"),
]]
SMALL = "router.flit_bytes=1 router.buffer_flits=5"
SMALLEST = "router.flit_bytes=1 router.buffer_flits=2"
RANKED = "router.vnets=2 router.priority=strict router.starvation_limit=5"
MECHANISMS = f"{RANKED} router.multicast=true router.flit_bytes=2 router.buffer_flits=2"
QUICK = FAULTS + MACHINE_FAULTS + [
    Export("cube:1", tools=(LINT, LINT_MACHINE_HOSTS, ICARUS, YOSYS), options=DMA),
    Export(f"file:{ROOT}/tests/rtl/switch-and-router.csv",
           "router.flit_bytes=9 router.vcs=2 router.switching=cut-through", options=DMA),
    Export("cube:1", tools=(LINT_HOSTS,)),
    Export("cube:2", options="--rtl-param CLOCK_GATING=1"),
    Export("torus:5", f"{SMALL} router.vcs=3 router.switching=circuit link.cycles=2"),
    Export(f"file:{ROOT}/tests/rtl/switch-and-router.csv",
           f"{SMALL} router.ports=one router.switching=cut-through router.vc_release=credit",
           (LINT, ICARUS, AS_YOSYS_READS_IT)),
    Export("mesh:3", f"{MECHANISMS} router.switching=circuit", (LINT, ICARUS), ADAPTIVE),
]
FULL = QUICK + [
    Export("cube:3", tools=(LINT, ICARUS, VERILATOR, YOSYS), options=DMA),
    Export("cube:4", tools=(LINT, ICARUS, VERILATOR)),
    Export("bh:3,2,2", tools=(LINT, ICARUS, VERILATOR)),
    Export("cube:2", SMALLEST, (AS_YOSYS_READS_IT, YOSYS, NEXTPNR)),
    Export(f"file:{NETWORKS}/fat-tree-16.csv", f"{SMALL} router.ports=one"),
    Export("cube:2", "router.flit_bytes=9 router.stages=3 router.switching=store-and-forward",
           options="--fail-link 0-1"),
    Export("cube:2", options=f"--rtl-dir {ROOT}/rtl", tools=(LINT, VERILATOR)),
    Export("mesh:3", MECHANISMS, (LINT_HOSTS, AS_YOSYS_READS_IT, VERILATOR), ADAPTIVE),
    Export("mesh:3x2", MECHANISMS, options=f"{ADAPTIVE} --rtl-param CLOCK_GATING=1"),
    Export("cube:2", "router.ports=one router.vcs=3 router.multicast=true", options=ADAPTIVE),
]
TOPOLOGIES = ["cube:1", "cube:3", "bh:2,2,2", "mesh:3x2", "torus:4", "torus:7",
              f"file:{NETWORKS}/petersen.anynet", f"file:{ROOT}/tests/rtl/switch-and-router.csv"]
SETTINGS: dict[str, list[object]] = {
    "router.switching": ["wormhole", "circuit", "cut-through", "store-and-forward"],
    "router.vcs": [1, 2, 2, 3, 4, 5],
    "router.ports": ["all", "one"],
    "router.flit_bytes": [1, 2, 4, 9],
    "router.buffer_flits": [1, 2, 3, 7, 8],
    "router.stages": [1, 1, 3],
    "router.arbiter": ["round-robin", "fixed", "least-recent"],
    "router.head_cycles": [0, 0, 2],
    "router.vc_allocator": ["combined", "combined", "speculative", "separate"],
    "router.vc_release": ["tail", "tail", "credit"],
    "router.crossbar": ["per-vc", "per-vc", "per-input"],
    "router.vnets": [1, 1, 2, 3],
    "router.priority": ["none", "strict"],
    "router.starvation_limit": [0, 4],
    "router.multicast": ["false", "true"],
    "link.cycles": [1, 1, 4],
    "node.inject_cycles": [1, 2],
    "node.eject_cycles": [1, 3],
}


def drawn(generator: random.Random) -> Export:
    values = {key: generator.choice(choices) for key, choices in SETTINGS.items()}
    if values["router.switching"] in ("cut-through", "store-and-forward"):
        values["router.buffer_flits"] = generator.randint(8, 16)
    settings = " ".join(f"{key}={value}" for key, value in values.items())
    topology = generator.choice(TOPOLOGIES)
    may_adapt = (topology.startswith(("cube", "mesh")) and values["router.vcs"] != 1
                 and values["router.flit_bytes"] != 1)
    options = generator.choice(["", ADAPTIVE, ADAPTIVE]) if may_adapt else ""
    return Export(topology, settings, options=options, seed=generator.randrange(10_000))


def drawn_machine(generator: random.Random) -> Export:
    export = drawn(generator)
    settings = re.sub(r"router\.vnets=\d", "", export.settings)
    settings += f" node.copy_bytes_per_cycle={generator.choice([1, 16, 64])}"
    settings += f" node.max_packet_flits={generator.choice([0, 0, 12])}"
    return replace(export, settings=settings, options=DMA)


def command_of(tool: str, export: Export, folder: Path) -> str:
    if tool == AS_YOSYS_READS_IT:
        return NETLIST_COMMAND
    if tool == LINT_HOSTS:
        return HOSTS_COMMAND
    if tool == LINT_MACHINE_HOSTS:
        return MACHINE_HOSTS_COMMAND
    top = "machine" if DMA in export.options else "fabric"
    lines = (folder / "README.md").read_text().splitlines()
    command = next(line for line in lines if line.startswith(tool))
    return command.replace(ICARUS, f"{ICARUS} -Pflitcube_{top}_tb.SEED={export.seed}")


def try_export(bench: Bench, export: Export) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="flitcube-export-") as name:
        folder = Path(name)
        words: list[object] = [bench.build / "flitcube", "export", "--out", folder]
        words += ["--topology", export.topology, *export.options.split()]
        words += [word for setting in export.settings.split() for word in ("--set", setting)]
        is_stock = bench.rtl_dir == ROOT / "rtl" or "--rtl-dir" in export.options
        output_of(words + ([] if is_stock else ["--rtl-dir", bench.rtl_dir]))
        if fault := export.fault:
            replace_first(folder / f"rtl/flitcube_{fault.module}.sv", fault.before, fault.after)
        said = []
        for tool in export.tools:
            result = run(["bash", "-c", command_of(tool, export, folder)], folder)
            said += re.findall("(?:PASS|FAIL).*", result.stdout)
            if fault:
                is_named = re.search(fault.failure, result.stdout) is not None
                passed = result.returncode != 0 and is_named
            else:
                only_builds = tool in (LINT, LINT_HOSTS, LINT_MACHINE_HOSTS, YOSYS, NEXTPNR)
                passed = result.returncode == 0 and (only_builds or "PASS" in result.stdout)
            if not passed:
                return Verdict(False, f"{tool}: {result.stdout[-2000:]}")
        return Verdict(True, "; ".join(said) or "built")


def check(bench: Bench) -> bool:
    generator = random.Random(bench.seed)
    draws = [drawn] * 24 + [drawn_machine] * 12
    exports = QUICK if bench.quick else FULL + [draw(generator) for draw in draws]
    return all_passed(bench.judge_all(exports, lambda export: try_export(bench, export)))
