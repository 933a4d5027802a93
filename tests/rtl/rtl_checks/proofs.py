"""`flitcube prove` on routers that have, between them, every mode and arbiter."""

import json
from pathlib import Path
from typing import Any

from .bench import ROOT, Bench, CannotCheck, Router, Verdict, all_passed, run

# The arbiter of a link has (links + 1) * vcs requesters: here 2, 3, 4 and 6 for both fair ones.
QUICK = [
    Router(links=2),
    Router(links=1, vcs=2, switching="store-and-forward", arbiter="least-recent", ports="one"),
    Router(links=1, vcs=2, ports="one").having(
        {"head_cycles": 2, "vc_allocator": "separate", "crossbar": "per-input"}
    ),
]
FULL = QUICK + [
    Router(links=2).having({"head_cycles": 8, "vc_release": "credit"}),
    Router(links=2, vcs=2, ports="one").having({"crossbar": "per-input"}),
    Router(links=1, vcs=2, stages=2, ports="one").having(
        {"head_cycles": 1, "vc_allocator": "speculative", "crossbar": "per-input"}
    ),
    Router(links=1, switching="store-and-forward").having({"vc_allocator": "separate"}),
    Router(links=1, buffer_flits=1, stages=8, ports="one"),
    Router(links=1, buffer_flits=3, stages=2, ports="one", arbiter="least-recent"),
    Router(links=1, buffer_flits=1, vcs=2, switching="circuit", arbiter="fixed"),
    Router(links=2, buffer_flits=3, vcs=2, switching="cut-through", ports="one"),
    Router(links=3, buffer_flits=1, stages=4, switching="circuit"),
    Router(links=1, buffer_flits=1, switching="cut-through"),
    Router(links=2, buffer_flits=1, arbiter="least-recent"),
    Router(links=1, buffer_flits=1, vcs=3, stages=3, arbiter="least-recent"),
    Router(links=4, flit_bytes=4, buffer_flits=8),
]
# Our own routers finish long before this. An edited one that the lemmas do not fit uses it all.
SECONDS_FOR_OURS = 900
SECONDS_FOR_OTHERS = 60


def prove(bench: Bench, folder: Path, router: Router, seconds: int) -> Any:
    """The command's JSON."""
    words: list[object] = [bench.build / "flitcube", "prove", "--json"]
    words += ["--topology", f"cube:{router.links}"]
    words += ["--rtl-dir", folder, "--seconds", seconds, "--seed", bench.seed]
    for setting in router.settings():
        words += ["--set", setting]
    result = run(words)
    lines = [line for line in result.stdout.splitlines() if line.startswith("{")]
    if result.returncode not in (0, 1) or not lines:
        raise CannotCheck(f"{router}: {result.stdout}")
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

    def judge(router: Router) -> Verdict:
        seconds = SECONDS_FOR_OURS if is_ours else SECONDS_FOR_OTHERS
        result = prove(bench, bench.rtl_dir, router, seconds)
        lemmas = result["lemmas"]
        left_over = result["bounded"] + lemmas["refuted"] + lemmas["undecided"]
        is_complete = lemmas["apply"] and not left_over
        is_fair = router.arbiter == "fixed" or "grants_fairly" in lemmas["proved"]
        return Verdict(result["ok"] and (not is_ours or is_complete and is_fair), summary(result))

    return all_passed(bench.judge_all(QUICK if bench.quick else FULL, judge))
