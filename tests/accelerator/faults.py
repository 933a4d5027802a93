"""Plants faults in the accelerator, and has the differential tests catch each.

  faults.py write FOLDER    copies models/fast to FOLDER/models/fast, each fault behind a switch
  faults.py catch PROGRAM   runs the differential tests, built on that copy, once for each fault

The switch is read when the program starts, so all faults share one build.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from lane_faults import LANE_FAULTS
from plane_faults import PLANE_FAULTS

FAST = Path(__file__).resolve().parents[2] / "models/fast"
SWITCH = """#pragma once
#include <cstdlib>
inline const int planted_fault = std::atoi(std::getenv("FLITCUBE_FAULT"));
"""
FAULTS = LANE_FAULTS + PLANE_FAULTS


def write(folder: Path) -> None:
    # Without `flatten` the copy compiles in a fraction of the time.
    texts = {
        str(file.relative_to(FAST)): file.read_text().replace("gnu::flatten", "gnu::hot")
        for file in sorted(FAST.rglob("*.*"))
    }
    for number, fault in enumerate(FAULTS, 1):
        if (FAST / fault.file).read_text().count(fault.right) != 1:
            sys.exit(f"`{fault.right}` must occur once in {fault.file}")
        switched = f"(planted_fault == {number} ? ({fault.wrong}) : ({fault.right}))"
        changed = texts[fault.file].replace(fault.right, switched)
        texts[fault.file] = '#include "switch.h"\n' + changed
    for name, text in texts.items():
        (folder / "models/fast" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "models/fast" / name).write_text(text)
    units = "".join(f'#include "models/fast/{name}"\n' for name in texts if name.endswith(".cpp"))
    (folder / "switch.h").write_text(SWITCH)
    (folder / "faulty.cpp").write_text(units)


def run_test(program: str, number: int, test: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [program, f"--gtest_filter=Accelerator.EqualsPlainRouters{test}"],
        env={**os.environ, "FLITCUBE_FAULT": str(number)},
        capture_output=True,
        text=True,
    )


def differs_with_each_instruction_set(output: str) -> bool:
    found = set(re.findall(r"(.*), one of (\d+) instruction sets\nfast: ", output))
    return any(int(count) == len(found) for _, count in found)


def catch(program: str) -> int:
    for test in sorted({fault.test for fault in FAULTS}):
        if run_test(program, 0, test).returncode != 0:
            sys.exit(f"{test} fails without a fault")
    missed = 0
    for number, fault in enumerate(FAULTS, 1):
        result = run_test(program, number, fault.test)
        caught = result.returncode == 1 and "plain: " in result.stdout
        if fault in PLANE_FAULTS:
            caught = caught and differs_with_each_instruction_set(result.stdout)
        print("caught" if caught else "MISSED", fault.name, flush=True)
        missed += not caught
    print(f"{len(FAULTS) - missed} of {len(FAULTS)} faults caught")
    return 1 if missed else 0


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    else:
        sys.exit(catch(sys.argv[2]))
