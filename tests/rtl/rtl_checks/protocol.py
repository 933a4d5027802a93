"""Checks the protocol checkers: the planted faults run on `rtl`, with no model beside them.

Each that breaks the protocol must be caught, at light load or at overload. The checkers allow any
timing, so the others must pass.
"""

import json
from pathlib import Path

from .bench import Bench, CannotCheck, Router, Verdict, all_passed, run
from .faults import FAULTS, QUICK_FAULTS, Fault, planted

# These change who goes first, or when, or a status wire, and break no rule of the protocol.
HARMLESS = {
    "a grant that sticks to one requester",
    "a head that waits for an empty buffer",
    "a turn that moves on while nobody asks",
    "a winner that stays ahead of the rest",
    "no preference for an empty channel",
    "a reservation that others ignore",
    "a packet forwarded before its tail is stored",
    "a wait for credits counted as blocked",
    "a head that stands a cycle too long",
    "a channel reused before it is empty",
    "an offer that moves on though it is declined",
    "a starvation limit that is never reached",
}
LOADS = {"light load": 0.05, "overload": 3}
RING_NODES = 9


def traffic_for(router: Router, ring: Path) -> list[object]:
    """Uses the router's mechanisms. Two links make a ring, whose long routes need long headers."""
    values, cube = router.values(), f"cube:{router.links}"
    if "adaptive" in values:
        return ["--topology", cube, "--routing", "adaptive"]
    words: list[object] = ["--topology", f"file:{ring}" if router.links == 2 else cube]
    words += ["--routing", "valiant" if router.vcs > 1 else "dor"]
    words += ["--fanout", 2] if "multicast" in values else []
    return words + (["--vnet", 1] if "vnets" in values else [])


def failure_of(bench: Bench, folder: Path, router: Router, rate: float) -> str:
    """The first failed check."""
    ring = folder.parent / "ring.csv"
    links = (f"{node},{(node + 1) % RING_NODES}\n" for node in range(RING_NODES))
    ring.write_text("a,b\n" + "".join(links))
    whole = router.switching in ("cut-through", "store-and-forward")
    words: list[object] = [bench.build / "flitcube", "traffic", "--json", "--rtl-dir", folder]
    words += traffic_for(router, ring)
    words += ["--rate", rate, "--warmup", 0, "--cycles", 4000, "--seed", bench.seed]
    words += ["--packet-flits", f"1:1,2:1,{router.buffer_flits if whole else 7}:1"]
    words += ["--eject-stall", 0.3, *router.options()]
    output = run(words).stdout
    lines = [line for line in output.splitlines() if not line.startswith("flitcube: note:")]
    try:
        failures: list[str] = json.loads("\n".join(lines))["failed_checks"]
    except ValueError:
        raise CannotCheck(output) from None
    return failures[0] if failures else ""


def catch(bench: Bench, fault: Fault) -> Verdict:
    with planted(bench, fault) as folder:
        found = {load: failure_of(bench, folder, fault.router, rate)
                 for load, rate in LOADS.items()}
    loads = [load for load, failure in found.items() if failure]
    if not loads:
        return Verdict(fault.name in HARMLESS, "passes")
    return Verdict(fault.name not in HARMLESS, f"at {' and '.join(loads)}: {found[loads[0]]}")


def check(bench: Bench) -> bool:
    faults = FAULTS[:QUICK_FAULTS] if bench.quick else FAULTS
    return all_passed(bench.judge_all(faults, lambda fault: catch(bench, fault)))
