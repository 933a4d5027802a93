"""Plants faults in the accelerator, and has the differential tests catch each.

  faults.py write FOLDER    copies models/fast to FOLDER/models/fast, each fault behind a switch
  faults.py catch PROGRAM   runs the differential tests, built on that copy, once for each fault

The switch is read when the program starts, so all faults share one build.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

FAST = Path(__file__).resolve().parents[2] / "models/fast"
SWITCH = """#pragma once
#include <cstdlib>
inline const int planted_fault = std::atoi(std::getenv("FLITCUBE_FAULT"));
"""


class Fault(NamedTuple):
    name: str
    file: str
    # An expression that occurs once in the file, and what takes its place.
    right: str
    wrong: str
    # The test that must fail.
    test: str = "UnderContention"


FAULTS = [
    Fault(
        "a round robin that favours the last winner",
        "arbiters.h",
        "number - last_winner - 1",
        "number - last_winner",
    ),
    Fault("a least-recent arbiter that forgets", "arbiters.h", "++grants_", "grants_"),
    Fault("a credit that skips its delay", "accelerator.cpp", "link.wire.credit_delay", "0"),
    Fault(
        "an acknowledgement that crosses any link in a cycle",
        "accelerator.cpp",
        "tick += lanes_[lane].credit_delay - 1 - config.link.credit_delay",
        "tick += 1",
    ),
    Fault(
        "a serializer with no queue",
        "lanes.cpp",
        "last + lane.cycles_per_flit",
        "last + 1",
        "OnUnequalLinks",
    ),
    Fault(
        "no preference for an empty channel",
        "lanes.cpp",
        "has_credits(lane, buffer_flits_)",
        "has_credits(lane, credits)",
    ),
    Fault("booked waits left uncounted", "routers.cpp", "leaves - ready", "0"),
    Fault(
        "flits booked ahead of their credits",
        "routers.cpp",
        "to[written + (end - read - 1) - buffer_flits].credit_back() <= last",
        "true",
    ),
    Fault(
        "a packet forwarded while its tail is on the wire",
        "routers.cpp",
        "lanes_.slot(input, input.read + length - 1).arrival() > now",
        "false",
    ),
    Fault(
        "a head's wait on the account of the packet before it",
        "routers.cpp",
        "input.awaits_crossing()",
        "input.holds == kNoLane",
    ),
    Fault("a head that stands a cycle short", "routers.cpp", "now + routing_ticks_", "now + 1"),
    Fault(
        "an inlet that accepts offers out of turn",
        "allocators.cpp",
        "bid.place + Bid::kSpareBit - kNext - inlet.last_winner",
        "bid.place",
        "WithAllocators",
    ),
    Fault(
        "a speculation that keeps its turn where inlets choose first",
        "allocators.cpp",
        "(bid.place & Bid::kSpeculates) << 16",
        "0U",
        "WithAllocators",
    ),
    Fault(
        "a reservation that the first of its heads ends for all",
        "reservations.h",
        "--lanes_[outlet * vcs_ + vc].reserved_by == 0",
        "--lanes_[outlet * vcs_ + vc].reserved_by < 9",
    ),
    Fault(
        "a head that speculates with no credit in sight",
        "vc_routers.cpp",
        "!lanes_.has_credits(lane_of(hopes), 1)",
        "false",
        "WithAllocators",
    ),
    Fault(
        "a parked head whose wait is left uncounted",
        "vc_routers.cpp",
        "count_parked_ticks(input, next)",
        "void()",
    ),
    Fault(
        "a head that is parked though a channel lacks only credits",
        "vc_routers.cpp",
        "free_vcs(input) == 0",
        "(free_vcs(input) & claim.wanted) == 0",
    ),
    Fault("a passage that never starves", "passages.cpp", "passage.had_flit - passage.asked", "0"),
    Fault(
        "waits that wrap in a long run",
        "routers.cpp",
        "lanes_.now() % kTicksBetweenCollections == 0",
        "false",
        "WhileFlitsWaitLong",
    ),
    Fault(
        "an interface that wakes after its credit was missed",
        "vc_routers.cpp",
        "lanes_.now() + static_cast<Tick>(lanes_.buffer_flits())",
        "lanes_.now() + static_cast<Tick>(lanes_.buffer_flits()) + 2",
    ),
    Fault(
        "a source that oversleeps",
        "senders.cpp",
        "now + lanes_[dma.channel].credit_delay",
        "now + lanes_[dma.channel].credit_delay + 1",
    ),
    Fault("deliveries out of order", "receivers.h", "due.size() > 1", "false"),
    Fault(
        "a source that ignores a late credit",
        "senders.cpp",
        "std::max(next, ring[written - buffer_flits].credit_back())",
        "next",
    ),
    Fault(
        "a skipped period left uncounted",
        "period_skipper.cpp",
        "period * periods",
        "[&] { auto all = period * periods; all.flit_hops -= period.flit_hops; return all; }()",
        "WhileItSkipsPeriods",
    ),
    Fault(
        "a period found while a credit is still late",
        "period_skipper.cpp",
        "add_future_times(lane.read, lanes_.buffer_flits() - lane.flits())",
        "void()",
        "WhileItSkipsPeriods",
    ),
    Fault(
        "grants before a region's requests are all in",
        "simple_routers.cpp",
        "due[next + 1].node / kRegionNodes != due[next].node / kRegionNodes",
        "next % 256 == 255",
        "OnANineCubeAtHighLoad",
    ),
    Fault(
        "worms that lose a visit when they are sorted",
        "simple_routers.cpp",
        "ticks_since_grant_ == kStreamingTicks",
        "ticks_since_grant_ == kStreamingTicks && !due.empty() && (due.remove(due[0]), true)",
        "OnANineCubeOfLongWorms",
    ),
]


def write(folder: Path) -> None:
    texts = {file.name: file.read_text() for file in FAST.iterdir()}
    for number, fault in enumerate(FAULTS, 1):
        if (FAST / fault.file).read_text().count(fault.right) != 1:
            sys.exit(f"`{fault.right}` must occur once in {fault.file}")
        switched = f"(planted_fault == {number} ? ({fault.wrong}) : ({fault.right}))"
        texts[fault.file] = texts[fault.file].replace(fault.right, switched)
    (folder / "models/fast").mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / "models/fast" / name).write_text(text)
    units = "".join(f'#include "models/fast/{name}"\n' for name in texts if name.endswith(".cpp"))
    (folder / "switch.h").write_text(SWITCH)
    (folder / "faulty.cpp").write_text('#include "switch.h"\n' + units)


def run_test(program: str, number: int, test: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [program, f"--gtest_filter=Accelerator.EqualsPlainRouters{test}"],
        env={**os.environ, "FLITCUBE_FAULT": str(number)},
        capture_output=True,
        text=True,
    )


def catch(program: str) -> int:
    for test in sorted({fault.test for fault in FAULTS}):
        if run_test(program, 0, test).returncode != 0:
            sys.exit(f"{test} fails without a fault")
    missed = 0
    for number, fault in enumerate(FAULTS, 1):
        result = run_test(program, number, fault.test)
        caught = result.returncode == 1 and "plain: " in result.stdout
        print("caught" if caught else "MISSED", fault.name, flush=True)
        missed += not caught
    print(f"{len(FAULTS) - missed} of {len(FAULTS)} faults caught")
    return 1 if missed else 0


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    else:
        sys.exit(catch(sys.argv[2]))
