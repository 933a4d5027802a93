"""Simulates what Yosys synthesized beside the RTL, on Yosys's models of the iCE40's cells.

Yosys 0.23 can miscompile SystemVerilog without a word, which would make its areas meaningless. The
traffic is that of lockstep, and every output must match.
"""

import shutil

from .bench import ROOT, Bench, Router, Verdict, all_passed, output_of
from .lockstep import compare_copy

ROUTERS = [
    Router(1, 1, 3, 2, 2, "cut-through", "least-recent", "one"),
    Router(3, 1, 2, 1, 1, "wormhole", "round-robin", "all"),
    Router(1, 1, 1, 4, 3, "circuit", "fixed", "all"),
    Router(2, 1, 2, 2, 2, ports="one").having(
        {"head_cycles": 1, "vc_allocator": "speculative", "crossbar": "per-input"}
    ),
    # Its buffers become block RAM.
    Router(2, 2, 32, 1, 1, "store-and-forward", "round-robin", "one"),
]
# Once is enough, so the copy that simulations run as the built router gets none.
CHECKER = """`ifndef SYNTHESIS
flitcube_netlist_check #(Channels, FlitBits, AllVcs, VcBits, CountBits) u_check (.*);
`endif
"""
DIFFERS = "the netlist differs from the RTL"


def simulate(bench: Bench, router: Router, fault: tuple[str, str] = ("", "")) -> Verdict:
    with bench.copy_of_rtl() as folder:
        netlist = folder / "netlist.v"
        output_of(
            [bench.build / "flitcube", "synth", "--topology", f"cube:{router.links}"]
            + [*router.options(), "--rtl-dir", bench.rtl_dir, "--area-only", "--netlist", netlist]
        )
        netlist.write_text(netlist.read_text().replace(*fault, 1))
        output_of(["yosys", "-q", "-p", "write_file cells.vh +/ice40/cells_sim.v"], folder)
        shutil.copy(ROOT / "tests/rtl/flitcube_netlist_check.sv", folder)
        top = folder / "flitcube_router.sv"
        top.write_text(top.read_text().replace("endmodule", f"{CHECKER}endmodule"))
        return compare_copy(bench, folder, router)


def check(bench: Bench) -> bool:
    def judge_broken(fault: tuple[str, str]) -> Verdict:
        verdict = simulate(bench, ROUTERS[0], fault)
        return Verdict(DIFFERS in verdict.text, verdict.text.splitlines()[0])

    routers = ROUTERS[:1] if bench.quick else ROUTERS
    verdicts = bench.judge_all(routers, lambda router: simulate(bench, router))
    if not bench.quick:
        print("With the enable of one flip-flop inverted, which must be noticed:")
        verdicts += bench.judge_all([(".E(", ".E(~")], judge_broken)
    return all_passed(verdicts)
