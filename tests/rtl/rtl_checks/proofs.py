"""`flitcube prove` on small routers that have, between them, every mode, arbiter and mechanism.

Every property must be proved for all time. So must every lemma, but only for the checkout's own
rtl/: a redesign may break them.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .bench import ROOT, Bench, CannotCheck, Router, Verdict, all_passed, run


@dataclass(frozen=True)
class Proof:
    router: Router
    # Also proves the bound on waiting that flitcube_wait_properties.sv explains.
    is_fair: bool = False
    is_gated: bool = False

    def options(self) -> list[object]:
        values: dict[str, Any] = {"vnets": 1, "starvation_limit": 0, **self.router.values()}
        rivals = (self.router.links + 1) * values["vnets"] * self.router.vcs - 1
        has_two_rounds = self.router.vcs > 1 and values["vnets"] * self.router.vcs > 2
        most = values["starvation_limit"] + (2 if has_two_rounds else 1) * rivals
        words: list[object] = ["--max-wait", most] if self.is_fair else []
        return words + (["--rtl-param", "CLOCK_GATING=1"] if self.is_gated else [])

    def __str__(self) -> str:
        return " ".join(str(word) for word in [self.router, *self.options()])


SMALL = Router(links=1, vcs=2, ports="one")
SHARED = SMALL.having({"crossbar": "per-input"})
LIMITED = {"vnets": 2, "priority": "strict", "starvation_limit": 3}
COPIES = {"multicast": "true"}
ADAPTS = {"adaptive": "true"}
QUICK = [
    Proof(Router(links=2), is_fair=True, is_gated=True),
    Proof(
        SMALL.having({"switching": "store-and-forward", "arbiter": "least-recent"}), is_fair=True
    ),
    Proof(SHARED.having({"head_cycles": 2, "vc_allocator": "separate"})),
    Proof(SMALL.having({"buffer_flits": 1, **LIMITED, **COPIES, **ADAPTS})),
]
FULL = QUICK + [
    Proof(Router(links=2).having({"head_cycles": 8, "vc_release": "credit"})),
    Proof(SHARED.having({"links": 2})),
    Proof(SHARED.having({"stages": 2, "head_cycles": 1, "vc_allocator": "speculative"})),
    Proof(SHARED.having({"vcs": 3, "input_speedup": 2, "switch_matching": "input-first"})),
    Proof(SMALL.having({"vc_allocator": "separate", "vc_matching": "input-first"}), is_gated=True),
    Proof(SMALL.having({"vc_choice": "kept"}), is_fair=True, is_gated=True),
    Proof(Router(links=2, vcs=2, ports="none"), is_fair=True),
    Proof(Router(links=1, switching="store-and-forward").having({"vc_allocator": "separate"})),
    Proof(Router(links=1, buffer_flits=1, stages=8, ports="one")),
    Proof(Router(1, buffer_flits=3, stages=2, ports="one", arbiter="least-recent"), is_gated=True),
    Proof(Router(1, buffer_flits=1, vcs=2, switching="circuit", arbiter="fixed"), is_gated=True),
    Proof(Router(links=2, buffer_flits=3, vcs=2, switching="cut-through", ports="one")),
    Proof(Router(links=3, buffer_flits=1, stages=4, switching="circuit")),
    Proof(Router(links=1, buffer_flits=1, switching="cut-through")),
    Proof(Router(links=2, buffer_flits=1, arbiter="least-recent"), is_fair=True),
    Proof(Router(links=1, buffer_flits=1, vcs=3, stages=3, arbiter="least-recent")),
    Proof(Router(links=2, flit_bytes=2, buffer_flits=4, vcs=2), is_fair=True),
    Proof(Router(links=4, flit_bytes=4, buffer_flits=8), is_gated=True),
    Proof(Router(links=1).having({**LIMITED, "vnets": 3}), is_fair=True, is_gated=True),
    Proof(Router(2, buffer_flits=1, vcs=2).having(ADAPTS)),
    Proof(Router(2, buffer_flits=1, vcs=2, ports="one").having(ADAPTS), is_fair=True),
    Proof(Router(links=2, switching="circuit").having(COPIES), is_fair=True),
    Proof(
        Router(links=1, stages=2, switching="store-and-forward", ports="one").having(COPIES),
        is_fair=True,
        is_gated=True,
    ),
    Proof(SHARED.having({"head_cycles": 2, "vc_allocator": "separate", **COPIES, **ADAPTS})),
    Proof(
        SMALL.having(
            {"switching": "cut-through", "vc_allocator": "speculative", **COPIES, **ADAPTS}
        )
    ),
    Proof(SMALL.having({"buffer_flits": 1, **LIMITED, **COPIES, **ADAPTS}), is_fair=True),
]


def prove(bench: Bench, folder: Path, proof: Proof) -> Any:
    """The command's JSON."""
    router = proof.router
    words: list[object] = [bench.build / "flitcube", "prove", "--json", *proof.options()]
    words += ["--rtl-dir", folder, "--seed", bench.seed]
    for setting in router.settings():
        words += [] if setting == "router.ports=none" else ["--set", setting]
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as star:
        star.write("a,b\n" + "".join(f"{node},s0\n" for node in range(router.links)))
        star.flush()
        topology = f"file:{star.name}" if router.ports == "none" else f"cube:{router.links}"
        result = run([*words, "--topology", topology])
    lines = [line for line in result.stdout.splitlines() if line.startswith("{")]
    if result.returncode not in (0, 1) or not lines:
        raise CannotCheck(f"{proof}: {result.stdout}")
    return json.loads(lines[0])


def summary(result: Any) -> str:
    lemmas = result["lemmas"]
    parts = [f"{len(result['proved'])} properties and {len(lemmas['proved'])} lemmas proved"]
    for heading, names in {
        "refutes": result["refuted"] + lemmas["refuted"],
        "bounded": [f"{each['name']} ({each['depth']} cycles)" for each in result["bounded"]],
        "undecided": [] if result["refuted"] else result["undecided"] + lemmas["undecided"],
        "never reaches": [] if result["refuted"] else result["covers"]["unreached"],
    }.items():
        if names:
            parts.append(f"{heading} {', '.join(names)}")
    return "; ".join(parts)


def check(bench: Bench) -> bool:
    is_ours = bench.rtl_dir == ROOT / "rtl"

    def judge(proof: Proof) -> Verdict:
        result = prove(bench, bench.rtl_dir, proof)
        lemmas = result["lemmas"]
        is_complete = lemmas["apply"] and not lemmas["refuted"] + lemmas["undecided"]
        return Verdict(result["ok"] and (not is_ours or is_complete), summary(result))

    return all_passed(bench.judge_all(QUICK if bench.quick else FULL, judge))
