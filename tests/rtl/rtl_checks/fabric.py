"""Exports fabrics, and runs the commands of their README in a folder that holds nothing else."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from .bench import ROOT, Bench, Verdict, all_passed, output_of, run

LINT, ICARUS, VERILATOR, FPGA = "verilator --lint", "iverilog", "verilator --binary", "yosys nextpnr"
FAT_TREE = ROOT / "examples/networks/fat-tree-16.csv"


@dataclass(frozen=True)
class Export:
    topology: str
    settings: str = ""
    # How the lines of the README to run begin.
    tools: tuple[str, ...] = (LINT, ICARUS)
    options: str = ""
    # A piece of the RTL and what takes its place; the testbench must then fail.
    fault: tuple[str, str] | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.topology, self.settings, self.options, str(self.fault or "")]))


SMALL = "router.flit_bytes=1 router.buffer_flits=3"
QUICK = [
    Export("cube:2", options="--rtl-param CLOCK_GATING=1"),
    Export("torus:5", f"{SMALL} router.vcs=3 router.switching=circuit link.cycles=2 node.eject_cycles=2"),
    Export("mesh:3", f"{SMALL} router.ports=one router.switching=cut-through router.vc_release=credit"),
    Export("cube:1", tools=(ICARUS,), fault=("holding_q ? data_i", "holding_q ? data_i | 'h100000")),
    Export("cube:1", tools=(ICARUS,), fault=("credit_o  <= grant_i", "credit_o <= grant_i && !tail_i")),
]
FULL = QUICK + [
    Export("cube:4", tools=(LINT, ICARUS, VERILATOR)),
    Export("bh:3,2,2", tools=(LINT, ICARUS, VERILATOR)),
    Export("cube:2", "router.flit_bytes=1 router.buffer_flits=2", tuple(FPGA.split())),
    Export(f"file:{FAT_TREE}", f"{SMALL} router.ports=one"),
    Export("cube:2", "router.flit_bytes=9 router.stages=3 router.switching=store-and-forward",
           options="--fail-link 0-1"),
    Export("cube:2", f"{SMALL} router.vcs=2 router.vc_allocator=speculative router.head_cycles=1 "
           "router.crossbar=per-input router.arbiter=least-recent"),
    Export("cube:2", options=f"--rtl-dir {ROOT}/tests/release/0.1.0/rtl", tools=(LINT, VERILATOR)),
]


def try_export(bench: Bench, export: Export) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="flitcube-export-") as name:
        folder = Path(name)
        words: list[object] = [bench.build / "flitcube", "export", "--out", folder]
        words += ["--topology", export.topology, *export.options.split()]
        words += [word for setting in export.settings.split() for word in ("--set", setting)]
        output_of(words + (["--rtl-dir", bench.rtl_dir] if bench.rtl_dir != ROOT / "rtl" else []))
        for file in folder.glob("rtl/*.sv") if export.fault else []:
            file.write_text(file.read_text().replace(*export.fault or ("", "")))
        lines = (folder / "README.md").read_text().splitlines()
        said = []
        for tool in export.tools:
            result = run(["bash", "-c", next(line for line in lines if line.startswith(tool))], folder)
            said += [line for line in result.stdout.splitlines() if "PASS" in line or "FAIL" in line]
            passed = result.returncode == 0 and (tool not in (ICARUS, VERILATOR) or "PASS" in result.stdout)
            if passed != (export.fault is None) or export.fault and "FAIL" not in result.stdout:
                return Verdict(False, f"{tool}: {result.stdout[-2000:]}")
        return Verdict(True, "; ".join(said) or "built")


def check(bench: Bench) -> bool:
    exports = QUICK if bench.quick else FULL
    return all_passed(bench.judge_all(exports, lambda export: try_export(bench, export)))
