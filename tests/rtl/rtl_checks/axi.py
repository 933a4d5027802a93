"""Proves that the network interface of an exported fabric keeps the rules of AXI4-Stream."""

import shutil

from .bench import ROOT, Bench, CannotCheck, Verdict, all_passed, output_of

INTERFACES = [
    "-set VCS 2",
    "-set VCS 1 -set BUFFER_FLITS 3 -set NEEDS_ROOM 1",
    "-set VCS 3 -set BUFFER_FLITS 1 -set ACKS 1",
]
# A module, a piece of it, and what takes its place.
Edit = tuple[str, str, str]
FAULTS: list[Edit] = [
    ("ejector", "offered_q != '0 ? offered_q : grants", "grants"),
    ("ejector", "tvalid_o = |requests", "tvalid_o = |requests && tready_i"),
    ("ejector", "present & ~{open_q[0], VCS'(open_q[Loop])}", "present"),
    ("injector", "owner[its_vc] == 1'(port) && ", ""),
    ("injector", " && its_credits != '0", ""),
    ("header_writer", "in_payload_q && tready_i", "in_payload_q"),
]
SCRIPT = """
read_verilog -sv -defer {sources}
read_verilog -sv -defer -formal properties.v
chparam {parameters} flitcube_interface_properties
hierarchy -check -top flitcube_interface_properties
proc -norom; memory_collect; memory_map; flatten; opt_expr -keepdc; opt_clean
async2sync; dffunmap; techmap; setundef -undriven -anyseq; aigmap; opt_clean
write_aiger -zinit circuit.aig
"""


def holds(bench: Bench, parameters: str, fault: Edit = ("ejector", "", "")) -> bool:
    with bench.copy_of_rtl() as folder:
        for file in (ROOT / "rtl/fabric").glob("*.sv"):
            if "flitcube_network_pkg" not in file.read_text():
                shutil.copy(file, folder)
        edited = folder / f"flitcube_{fault[0]}.sv"
        if fault[1] not in edited.read_text():
            raise CannotCheck(f"`{fault[1]}` is not in {edited.name}")
        edited.write_text(edited.read_text().replace(*fault[1:], 1))
        shutil.copy(ROOT / "tests/rtl/flitcube_interface_properties.sv", folder / "properties.v")
        sources = " ".join(file.name for file in folder.glob("*.sv"))
        (folder / "proof.ys").write_text(SCRIPT.format(sources=sources, parameters=parameters))
        output_of(["yosys", "-q", "proof.ys"], folder)
        steps = "read_aiger circuit.aig; fold; orpos; scleanup; pdr -T 300; write_status status"
        output_of(["yosys-abc", "-s", "-c", steps], folder)
        status = (folder / "status").read_text().split()[0]
    if status not in ("snl_SAT", "snl_UNSAT"):
        raise CannotCheck(f"{parameters}: the proof did not finish")
    return status == "snl_UNSAT"


def check(bench: Bench) -> bool:
    def prove(parameters: str) -> Verdict:
        is_proved = holds(bench, parameters)
        return Verdict(is_proved, "proved" if is_proved else "refuted")

    def catch(fault: Edit) -> Verdict:
        is_caught = not holds(bench, INTERFACES[0], fault)
        return Verdict(is_caught, "refuted, as it must be" if is_caught else "not noticed")

    verdicts = bench.judge_all(INTERFACES[:1] if bench.quick else INTERFACES, prove)
    return all_passed(verdicts + bench.judge_all(FAULTS[:2] if bench.quick else FAULTS, catch))
