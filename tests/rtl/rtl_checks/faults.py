"""Shows that lockstep and the proofs can fail, by planting faults, one in each copy of the RTL.

Lockstep must catch each, and pass the same router without it. Where a fault names properties or
lemmas, a proof must refute them too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .bench import Bench, CannotCheck, Router, Verdict, all_passed
from .lockstep import compare_copy
from .proofs import ADAPTS, COPIES, LIMITED, Proof, prove, summary

PLAIN = Router(links=2, buffer_flits=3)
WITH_VCS = Router(links=1, vcs=3, ports="one")
LEAST_RECENT = Router(arbiter="least-recent")
CIRCUIT = Router(switching="circuit", stages=2)
WHOLE = Router(links=1, buffer_flits=3, switching="store-and-forward", ports="one")
SPECULATIVE = Router(links=1, vcs=2, ports="one").having({"vc_allocator": "speculative"})
TEXTBOOK = SPECULATIVE.having(
    {"head_cycles": 2, "vc_allocator": "separate", "crossbar": "per-input"}
)
RANKED = Router(links=1, buffer_flits=4, ports="one").having(LIMITED)
FORKING = Router(links=2, ports="one").having(COPIES)
ADAPTIVE = Router(links=2, vcs=2, ports="one").having(ADAPTS)


@dataclass(frozen=True)
class Fault:
    name: str
    module: str
    right: str
    wrong: str
    router: Router = PLAIN
    # The port properties and lemmas that a proof of `router` must refute, with spaces between.
    refutes: str = ""

    def __str__(self) -> str:
        return self.name


FAULTS = [
    Fault(
        "one credit too many",
        "credit_counter",
        "CountBits'(BUFFER_FLITS)",
        "CountBits'(BUFFER_FLITS + 1)",
        Router(),
        "no_flit_without_a_credit output_credits_conserved",
    ),
    Fault(
        "a grant that sticks to one requester",
        "round_robin",
        "<= above_last_d",
        "<= above_last_d | grant_o",
        refutes="no_head_starved",
    ),
    Fault(
        "a head that waits for an empty buffer",
        "vc_picker",
        "= free & enough_credits_i",
        "= free & enough_credits_i & all_credits_i",
        Router(),
        "advances_without_delay",
    ),
    Fault(
        "one credit too few",
        "credit_counter",
        "CountBits'(BUFFER_FLITS)",
        "CountBits'(BUFFER_FLITS - 1)",
        refutes="no_credit_leaked",
    ),
    Fault(
        "a credit lost when one is spent",
        "credit_counter",
        "(spend_i != credit_i) credits_q <= credit_i",
        "(spend_i || credit_i) credits_q <= !spend_i",
    ),
    Fault("a spent header that takes a credit", "output_state", "used && !spent_i", "used"),
    Fault(
        "no credit for a spent header",
        "route_stage",
        "credit_o  <= pop_o",
        "credit_o <= pop_o && !spent_o",
        refutes="no_credit_lost input_credits_conserved",
    ),
    Fault("a head that ignores a stall", "vc_picker", "= free & enough_credits_i", "= free"),
    Fault(
        "a header shifted one bit short",
        "header_decoder",
        "data_i >> FieldBits",
        "data_i >> FieldBits - 1",
        refutes="no_flit_changed",
    ),
    Fault(
        "the last link taken for the end mark",
        "header_decoder",
        "code <= CodeBits",
        "code < CodeBits",
        refutes="no_flit_misrouted",
    ),
    Fault(
        "a payload flit shifted like a head",
        "route_stage",
        "holding_q ? data_i : shifted",
        "holding_q && !tail_i ? data_i : shifted",
    ),
    Fault("a spent header dropped at ejection", "route_stage", " && head_way != '0", ""),
    Fault(
        "a spent header that is sent", "output_stage", "granted_o && !granted_spent_o", "granted_o"
    ),
    Fault(
        "an output that is never held",
        "output_state",
        "held_q <= !tail_i",
        "held_q <= 1'b0",
        refutes="no_packets_mixed one_packet_at_a_time",
    ),
    Fault(
        "a one-flit packet that keeps its output",
        "output_state",
        "held_q <= !tail_i",
        "held_q <= !tail_i || !held_q",
        refutes="no_port_stops",
    ),
    Fault(
        "a write pointer that wraps late",
        "input_buffer",
        "write_q == LastSlot ? '0 : ",
        "",
        refutes="no_flit_doubled no_flit_reordered counts_its_flits leaves_in_order",
    ),
    Fault(
        "a count that misses a pop beside a push",
        "input_buffer",
        "if (push_i != pop_i)",
        "if (push_i || pop_i)",
        Router(),
        "no_credit_invented no_flit_invented",
    ),
    Fault(
        "a register without its reset",
        "route_stage",
        "holding_q <= 1'b0;",
        "",
        refutes="keeps_its_way knows_a_head remembers_the_route",
    ),
    Fault("a turn that moves on while nobody asks", "round_robin", "else if (advance_i)", "else"),
    Fault(
        "a winner that stays ahead of the rest",
        "least_recent",
        "(after_q[i*N+:N] | grant_o)",
        "after_q[i*N+:N]",
        LEAST_RECENT,
        "no_head_starved",
    ),
    Fault(
        "two grants at once",
        "lowest",
        "level < $clog2(WIDTH)",
        "level < 0",
        refutes="grants_each_output_once",
    ),
    Fault(
        "the upper class given the lower channels",
        "vc_picker",
        "of_class = Upper",
        "of_class = Lower",
        WITH_VCS,
        "no_flit_out_of_class",
    ),
    Fault(
        "no preference for an empty channel",
        "vc_picker",
        "|drained ? drained : usable",
        "usable",
        WITH_VCS,
    ),
    Fault(
        "a reservation that others ignore",
        "vc_picker",
        "& ~reserved_for_others_i",
        "& (reserved_for_others_i | '1)",
        WITH_VCS,
    ),
    Fault(
        "a body flit that changes channel",
        "route_stage",
        "has_vc ? vc_q : head_vc",
        "head_vc",
        WITH_VCS,
        "no_packets_mixed body_follows_its_head",
    ),
    Fault(
        "room for all but the tail",
        "route_stage",
        "vc*CountBits+:CountBits] >= length_i",
        "vc*CountBits+:CountBits] >= length_i - 1'b1",
        WHOLE,
    ),
    Fault(
        "a packet forwarded before its tail is stored",
        "route_stage",
        "count_i >= length_i",
        "count_i >= length_i - 1'b1",
        WHOLE,
    ),
    Fault(
        "an acknowledgement to an input that holds nothing",
        "route_stage",
        "ACKS && holding_q",
        "ACKS",
        CIRCUIT,
    ),
    Fault(
        "a crossbar selected a cycle early",
        "output_stage",
        ".select_i(select)",
        ".select_i(grants_o)",
        CIRCUIT,
    ),
    Fault(
        "a wait for credits counted as blocked",
        "route_stage",
        "ready && !lacks_credits && waits",
        "ready && waits",
    ),
    Fault(
        "a head that stands a cycle too long",
        "route_stage",
        "? HEAD_CYCLES - 1 :",
        "? HEAD_CYCLES :",
        TEXTBOOK,
    ),
    Fault(
        "a channel reused before it is empty",
        "route_stage",
        "NEEDS_EMPTY ? head_way_drained",
        "NEEDS_EMPTY ? head_way_credit",
        SPECULATIVE.having({"vc_release": "credit"}),
    ),
    Fault(
        "a claim that the output forgets",
        "output_state",
        "else if (claimed_i[vc]) held_q <= 1'b1;",
        "",
        TEXTBOOK,
        "no_packets_mixed one_packet_at_a_time",
    ),
    Fault(
        "a speculation that is never checked for credit",
        "route_stage",
        "!has_vc && !won_credit",
        "!has_vc && !(|won)",
        SPECULATIVE,
        "no_flit_without_a_credit",
    ),
    Fault(
        "an offer that moves on though it is declined",
        "separable_allocator",
        ".advance_i(is_matched[p])",
        ".advance_i(|requests)",
        TEXTBOOK,
    ),
    Fault(
        "a shared input that sends to an output it has not won",
        "switch_allocator",
        "& matched[i*CHANNELS+:CHANNELS]",
        "& {CHANNELS{|matched[i*CHANNELS+:CHANNELS]}}",
        TEXTBOOK,
        "grants_each_output_once",
    ),
    Fault(
        "a flit that leaves in the lowest virtual network",
        "route_stage",
        "AllVcBits'(First) + (Separate",
        "(Separate",
        RANKED,
        "no_flit_out_of_network",
    ),
    Fault(
        "a starvation limit that is never reached",
        "priority",
        "else if (blocked_i[b] && waited_q != Limit)",
        "else if (blocked_i[b] && waited_q == '0)",
        RANKED,
        "no_flit_passed_over counts_each_wait",
    ),
    Fault(
        "an escape by any port",
        "way_picker",
        "best_open & ~Escape",
        "best_open",
        ADAPTIVE,
        "no_escape_out_of_order",
    ),
    Fault(
        "a head that never escapes",
        "way_picker",
        "Reachable) ? Escape : '0",
        "Reachable) ? ~Escape & best_open : '0",
        ADAPTIVE,
        "no_port_stops",
    ),
    Fault(
        "an adaptive channel given out before it is empty",
        "route_stage",
        ": all_credits_i[Lane]",
        ": any_credit_i[Lane]",
        ADAPTIVE,
        "no_adaptive_head_queued",
    ),
    Fault(
        "a hop counted on every port",
        "way_picker",
        "taken_way_i == WayBits'(link + 1)",
        "has_hops[link]",
        ADAPTIVE,
        "no_flit_changed",
    ),
    Fault(
        "a flit that does not wait for its copy",
        "copier",
        "sent && (!aside_o || aside_grant_i)",
        "sent",
        FORKING,
        "no_packets_mixed",
    ),
    Fault(
        "a flit sent again while its copy waits",
        "copier",
        "sent_q   <= sent && !pop_o",
        "sent_q <= 1'b0",
        FORKING,
        "no_flit_doubled",
    ),
    Fault(
        "a copy with two header flits",
        "copier",
        "(head_i || in_header_q)",
        "head_i",
        FORKING,
        "no_flit_invented knows_a_copy",
    ),
]
QUICK_FAULTS = 3


@contextmanager
def planted(bench: Bench, fault: Fault) -> Iterator[Path]:
    with bench.copy_of_rtl() as folder:
        file = folder / f"flitcube_{fault.module}.sv"
        text = file.read_text()
        if text.count(fault.right) != 1:
            raise CannotCheck(f"{fault}: `{fault.right}` must occur once in {file.name}")
        file.write_text(text.replace(fault.right, fault.wrong))
        yield folder


def catch(bench: Bench, fault: Fault) -> Verdict:
    with planted(bench, fault) as folder:
        lockstep = compare_copy(bench, folder, fault.router)
        caught = "model and RTL differ" in lockstep.text
        if not fault.refutes:
            return Verdict(caught, lockstep.text)
        is_fair = fault.refutes.startswith(("no_head_starved", "no_flit_passed_over"))
        proof = prove(bench, folder, Proof(fault.router, is_fair))
        refuted = {*proof["refuted"], *proof["lemmas"]["refuted"]}
        caught = caught and refuted.issuperset(fault.refutes.split())
        return Verdict(caught, f"{lockstep.text}; {summary(proof)}")


def check(bench: Bench) -> bool:
    faults = FAULTS[:QUICK_FAULTS] if bench.quick else FAULTS
    if not bench.quick:
        print("Without a fault:")
        routers = list(dict.fromkeys(fault.router for fault in faults))
        if not all_passed(
            bench.judge_all(routers, lambda each: compare_copy(bench, bench.rtl_dir, each))
        ):
            return False
    verdicts = bench.judge_all(faults, lambda fault: catch(bench, fault))
    print(f"{sum(verdict.passed for verdict in verdicts)} of {len(faults)} faults caught")
    return all_passed(verdicts)
