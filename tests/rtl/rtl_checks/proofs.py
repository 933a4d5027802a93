"""Unbounded proofs of rtl/formal/: Yosys makes an and-inverter graph, and ABC proves it."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from .bench import Bench, Router, Verdict, all_passed, output_of

# Cycles of the base case, and the most that induction may assume.
DEPTH = 8
COVER_DEPTH = 24
PDR_SECONDS = 600


@dataclass(frozen=True)
class Arbiter:
    requesters: int
    arbiter: str

    def __str__(self) -> str:
        return f"{self.arbiter} arbiter of {self.requesters}"


@dataclass(frozen=True)
class Proof:
    design: Router | Arbiter
    # The one property that induction cannot prove, and that makes a large router slow to prove.
    in_order: bool = True

    def __str__(self) -> str:
        return f"{self.design}{'' if self.in_order else ' (less leaves_in_order)'}"


QUICK = [
    Proof(Router(links=2)),
    Proof(Router(links=1, vcs=2, stages=2, switching="store-and-forward", ports="one"), False),
    Proof(Arbiter(4, "round-robin")),
    Proof(Arbiter(4, "least-recent")),
]
FULL = QUICK + [
    Proof(Router(links=1, buffer_flits=3, stages=2, ports="one", arbiter="least-recent")),
    Proof(Router(links=1, buffer_flits=1, vcs=2, switching="circuit", arbiter="fixed")),
    Proof(Router(links=2, buffer_flits=3, vcs=3, switching="cut-through", arbiter="fixed"), False),
    Proof(Router(links=3, buffer_flits=1, stages=4, switching="circuit"), False),
    Proof(Router(links=4, flit_bytes=4, buffer_flits=8), False),
    *(Proof(Arbiter(size, kind)) for size in (2, 3, 6) for kind in ("round-robin", "least-recent")),
]


def yosys_script(proof: Proof, sources: list[str]) -> str:
    is_router = isinstance(proof.design, Router)
    module = "flitcube_router" if is_router else "flitcube_arbiter_properties"
    parameters = " ".join(
        f"-set {key.upper()} " + (f'"{value}"' if isinstance(value, str) else str(value))
        for key, value in asdict(proof.design).items()
        if key != "further"
    )
    return f"""
        read_verilog -formal -sv -defer {" ".join(sources)}
        chparam {parameters} {module}
        hierarchy -check -top {"flitcube_router_proof" if is_router else module}
        proc -norom; opt_clean -purge; flatten
        {"" if proof.in_order else "chformal -assert -remove c:*leaves_in_order*"}
        opt_expr -keepdc; opt_clean -purge; wreduce; memory_collect; memory_map
        aigmap; techmap; setundef -undriven -anyseq; aigmap; opt_clean -purge
        design -save whole
        chformal -cover -remove
        write_aiger -zinit asserts.aig; select -write asserts.txt t:$assert
        design -load whole
        chformal -assert -remove
        techmap -map formal/cover_as_assert.v t:$cover; aigmap
        write_aiger -zinit covers.aig; select -write covers.txt t:$assert
    """


def abc(folder: Path, graph: str, commands: str) -> str:
    return output_of(["yosys-abc", "-c", f"read {graph}.aig; fold; {commands}"], folder)


def reached(folder: Path, graph: str, depth: int) -> tuple[list[str], list[str]]:
    """The labels of all assertions in `graph`, and of those that fail within `depth` cycles."""
    labels = [
        line.split(".")[-1].split("/")[-1]
        for line in (folder / f"{graph}.txt").read_text().splitlines()
    ]
    # Without -x, which keeps the counterexamples, this ABC crashes.
    found = re.findall(r"Output +(\d+) was asserted", abc(folder, graph, f"bmc3 -a -x -F {depth}"))
    return labels, [labels[int(index)] for index in found]


def prove(proof: Proof, folder: Path) -> Verdict:
    """`folder` is a copy of the RTL, which this litters."""
    files = [*folder.glob("*.sv"), *folder.glob("*.v"), *folder.glob("formal/*.sv")]
    files.sort(key=lambda file: (not file.name.endswith("_pkg.sv"), file))
    sources = [str(file.relative_to(folder)) for file in files]
    (folder / "proof.ys").write_text(yosys_script(proof, sources))
    output_of(["yosys", "-q", "proof.ys"], folder)

    asserts, refuted = reached(folder, "asserts", DEPTH)
    if refuted:
        return Verdict(False, "refutes " + ", ".join(sorted(set(refuted))))
    method = "induction"
    if "Networks are equivalent" not in abc(folder, "asserts", f"orpos; ind -F {DEPTH}"):
        method = "PDR"
        log = abc(folder, "asserts", f"scorr; pdr -T {PDR_SECONDS}")
        if failure := re.search(r"Output (\d+) of .* was asserted", log):
            return Verdict(False, "refutes " + asserts[int(failure[1])])
        if "Property proved" not in log:
            return Verdict(False, "undecided: " + log.splitlines()[-1])

    # Some instance must reach each cover: an ejection, say, never drops a header.
    covers, hit = reached(folder, "covers", COVER_DEPTH)
    if missed := set(covers) - set(hit):
        return Verdict(False, "proved, but never reaches " + ", ".join(sorted(missed)))
    text = (
        f"{len(asserts)} assertions proved by {method}; {len(hit)} of {len(covers)} covers reached"
    )
    return Verdict(bool(asserts and covers), text)


def check(bench: Bench) -> bool:
    def judge(proof: Proof) -> Verdict:
        with bench.copy_of_rtl() as folder:
            return prove(proof, folder)

    return all_passed(bench.judge_all(QUICK if bench.quick else FULL, judge))
