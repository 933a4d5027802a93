"""Proves that the ports of an exported fabric keep the rules of AXI4-Stream under back-pressure.

TVALID does not wait for TREADY, an offered beat stays, and the error pins are right. No beat is
lost, doubled, reordered, mixed into another packet or sent without a credit. A virtual network
gives way only as its priority says. The properties are in tests/rtl/*_properties.sv, each around a
small interface, sender, receiver or store. Each of FAULTS must be refuted.
"""

import shutil

from .bench import ROOT, Bench, CannotCheck, Verdict, all_passed, output_of, replace_first

# A module of properties in tests/rtl, and its parameters.
Proof = tuple[str, str]
# A module, a piece of it, and what takes its place.
Edit = tuple[str, str, str]

RAW: Proof = ("interface", "-set VCS 2")
RAW_WITH_LENGTHS: Proof = ("interface", "-set VCS 2 -set BUFFER_FLITS 2 -set NEEDS_ROOM 1")
RAW_CIRCUITS: Proof = ("interface", "-set VCS 3 -set BUFFER_FLITS 1 -set ACKS 1")
WHOLE_PACKETS: Proof = ("interface", "-set VCS 2 -set BUFFER_FLITS 1 -set INTERLEAVES 0")
THREE_VNETS = "-set VCS 1 -set BUFFER_FLITS 1 -set VNETS 3"
IN_TURN: Proof = ("interface", THREE_VNETS)
RANKED: Proof = ("interface", f"{THREE_VNETS} -set RANKS 1")
LIMITED: Proof = ("interface", "-set VCS 1 -set VNETS 2 -set RANKS 1 -set STARVATION_LIMIT 2")
STREAMED: Proof = ("stream", "-set HEADER_FLITS 2")
LONG_LABELS: Proof = ("stream", "-set DEST_BITS 8")
STORED: Proof = ("store", "-set MAX_BEATS 2")
PROOFS = [RAW_WITH_LENGTHS, STREAMED, RAW, RAW_CIRCUITS, LONG_LABELS, STORED,
          WHOLE_PACKETS, IN_TURN, RANKED, LIMITED]
FAULTS: list[tuple[Proof, Edit]] = [
    (RAW, ("ejector", "offered_q != '0 ? offered_q : grants", "grants")),
    (STREAMED, ("stream_receiver", "open_q ? looped_q : count", "count")),
    (RAW, ("ejector", "tvalid_o = |present", "tvalid_o = |present && tready_i")),
    (RAW, ("injector", " && its_credits != '0", "")),
    (RAW_WITH_LENGTHS, ("injector", "NEEDS_ROOM ? length == CountBits'(1) : tlast", "tlast")),
    (STREAMED, ("unpacker", "valid_i && has_beat", "valid_i && has_beat && tready_i")),
    (STREAMED, ("packer", " && (tail_o || !tlast_i)", "")),
    (STREAMED, ("intake", "tvalid_i && !drops", "tvalid_i")),
    (STORED, ("packet_store", "taken && !overflows", "taken")),
    (STORED, ("packet_store", "packets != '0 && !is_dropped", "packets != '0")),
    (WHOLE_PACKETS, ("ejector", "stored & open_q", "stored")),
    (RANKED, ("vnet_arbiter", "urgent : leads", "urgent : request_i")),
    (LIMITED, ("vnet_arbiter", "waited_q + 1'b1", "waited_q")),
]
SCRIPT = """
read_verilog -sv -defer {sources}
read_verilog -sv -defer -formal properties.v
chparam {parameters} {top}
hierarchy -check -top {top}
proc -norom; memory_collect; memory_map; flatten; opt_expr -keepdc; opt_clean
async2sync; dffunmap; techmap; setundef -undriven -anyseq; aigmap; opt_clean
write_aiger -zinit circuit.aig
"""


def holds(bench: Bench, proof: Proof, fault: Edit | None = None) -> bool:
    top, parameters = f"flitcube_{proof[0]}_properties", proof[1]
    with bench.copy_of_rtl() as folder:
        for file in (ROOT / "rtl/fabric").glob("*.sv"):
            if "flitcube_network_pkg" not in file.read_text():
                shutil.copy(file, folder)
        if fault:
            module, before, after = fault
            replace_first(folder / f"flitcube_{module}.sv", before, after)
        shutil.copy(ROOT / f"tests/rtl/{top}.sv", folder / "properties.v")
        sources = " ".join(file.name for file in folder.glob("*.sv"))
        script = SCRIPT.format(sources=sources, top=top, parameters=parameters)
        (folder / "proof.ys").write_text(script)
        output_of(["yosys", "-q", "proof.ys"], folder)
        steps = "read_aiger circuit.aig; fold; orpos; scleanup; pdr -T 300; write_status status"
        output_of(["yosys-abc", "-s", "-c", steps], folder)
        status = (folder / "status").read_text().split()[0]
    if status not in ("snl_SAT", "snl_UNSAT"):
        raise CannotCheck(f"{parameters}: the proof did not finish")
    return status == "snl_UNSAT"


def check(bench: Bench) -> bool:
    def prove(proof: Proof) -> Verdict:
        is_proved = holds(bench, proof)
        return Verdict(is_proved, "proved" if is_proved else "refuted")

    def catch(fault: tuple[Proof, Edit]) -> Verdict:
        is_caught = not holds(bench, *fault)
        return Verdict(is_caught, "refuted, as it must be" if is_caught else "not noticed")

    verdicts = bench.judge_all(PROOFS[:2] if bench.quick else PROOFS, prove)
    return all_passed(verdicts + bench.judge_all(FAULTS[:2] if bench.quick else FAULTS, catch))
