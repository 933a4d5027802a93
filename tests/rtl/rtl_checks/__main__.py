import argparse
import os
import sys
from pathlib import Path

from . import axi, coverage, fabric, faults, gates, lockstep, netlist, proofs, protocol
from .bench import ROOT, Bench, CannotCheck

CHECKS = {
    "prove": proofs.check,
    "lockstep": lockstep.check,
    "faults": faults.check,
    "protocol": protocol.check,
    "coverage": coverage.check,
    "netlist": netlist.check,
    "gates": gates.check,
    "fabric": fabric.check,
    "axi": axi.check,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="verify-rtl", description="Checks the router's RTL.")
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("--quick", action="store_true", help="only the share that CI runs")
    parser.add_argument("--rtl-dir", type=Path, default=ROOT / "rtl", help="an edited copy of rtl/")
    parser.add_argument("--seed", type=int, default=1, help="of the random traffic")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="checks to run at once")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if not (options.rtl_dir / "flitcube_router.sv").is_file():
        parser.error(f"{options.rtl_dir} holds no flitcube_router.sv")
    bench = Bench(
        options.rtl_dir.resolve(),
        options.build.resolve(),
        options.quick,
        options.seed,
        options.jobs,
    )
    try:
        passed = CHECKS[options.check](bench)
    except CannotCheck as error:
        print(f"verify-rtl: {error}", file=sys.stderr)
        return 2
    print("passed" if passed else "FAILED")
    return 0 if passed else 1


sys.exit(main())
