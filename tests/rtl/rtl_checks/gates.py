"""Holds the router with its clock gated to the model, as a netlist of standard cells and as RTL.

`--energy-netlist` runs the traffic through the cells and compares their outputs. The full check
also runs it on `cosim` with CLOCK_GATING=1.
"""

from .bench import ROOT, Bench, Router, Verdict, all_passed, run
from .lockstep import QUICK

OURS = Router(4, 4, 8)
# Acknowledgements pass an empty buffer, and flits are in the pipeline after their grant.
HARDEST = Router(1, 1, 3, 3, 2, "circuit")
EVERYTHING = Router(3, 2, 4, vcs=2).having(
    {"vnets": 2, "priority": "strict", "starvation_limit": 5, "multicast": "true",
     "adaptive": "true"})
# A router, and its traffic.
Case = tuple[Router, str]
MECHANISMS: list[Case] = [
    (EVERYTHING, "--rate 1.2 --routing adaptive --reply-flits 3 --reply-vnet 1"),
    (EVERYTHING, "--rate 0.2 --fanout 4"),
    (Router(2, 1, 3, 2, 1, "circuit", ports="one").having({"multicast": "true"}),
     "--rate 0.3 --fanout 3"),
]


def compare(bench: Bench, router: Router, options: str) -> Verdict:
    words: list[object] = [bench.build / "flitcube", "traffic", *options.split()]
    words += ["--topology", f"cube:{router.links}"]
    words += ["--cycles", 5_000, "--seed", bench.seed]
    words += ["--packet-flits", f"1:1,{router.buffer_flits}:1", "--eject-stall", 0.3]
    words += router.options()
    words += ["--rtl-dir", bench.rtl_dir] if bench.rtl_dir != ROOT / "rtl" else []
    words += [] if bench.quick else ["--engine", "cosim", "--rtl-param", "CLOCK_GATING=1"]
    result = run([*words, "--energy", "osu018", "--energy-netlist"])
    agrees = result.returncode == 0 and "the simulated netlist spends" in result.stdout
    return Verdict(agrees, "the cells give the same outputs" if agrees else result.stdout)


def check(bench: Bench) -> bool:
    routers = [HARDEST] if bench.quick else [HARDEST, OURS, *QUICK]
    cases = [(router, f"--rate {0.4 * router.links}") for router in routers]
    cases += [] if bench.quick else MECHANISMS
    return all_passed(bench.judge_all(cases, lambda case: compare(bench, *case)))
