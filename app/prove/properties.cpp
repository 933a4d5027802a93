#include "app/prove/properties.h"

namespace flitcube {

// Small steps are far quicker to prove than one large one, and a redesign keeps more of them.
const std::vector<ProofStep>& proof_steps() {
  using enum Property::Kind;
  using enum ProofStep::Method;
  static const std::vector<ProofStep> steps{
      {{{"grants_each_output_once", kLemma, "an output that is asked grants one buffer",
         "flitcube_output_stage, its arbiter or an allocator"}},
       kReachability},
      {{{"keeps_its_way", kLemma, "a packet holds a channel that exists", "flitcube_route_stage"}}},
      {{{"counts_its_flits", kLemma, "a buffer's count fits its pointers", "flitcube_input_buffer"},
        {"input_credits_conserved", kLemma, "each credit of a sender is somewhere",
         "flitcube_input_buffer or flitcube_route_stage"},
        {"copies_its_front_flit", kLemma, "a flit that has gone one of two ways is still buffered",
         "flitcube_copier"},
        {"no_credit_invented", kSafety, "each credit answers a flit"}}},
      {{{"builds_the_same_fronts", kLemma, "the built router has the same front flits and ways",
         "flitcube_input_buffer, or what wakes its clock"},
        {"no_change_when_built", kBuilt, "the router that is built gives the same outputs"}},
       kCorrespondence},
      {{{"no_clock_glitch", kBuilt, "a clock gate passes whole pulses, and only when enabled"}}},
      {{{"output_credits_conserved", kLemma, "each credit of an output is somewhere",
         "flitcube_credit_counter or flitcube_output_state"},
        {"no_flit_without_a_credit", kSafety, "no receiver overflows"}}},
      {{{"one_packet_at_a_time", kLemma, "a virtual channel has one holder",
         "flitcube_output_state or flitcube_vc_picker"},
        {"knows_a_head", kLemma, "a buffer and its sender agree on where packets start",
         "flitcube_route_stage"},
        {"knows_a_copy", kLemma, "and on which flits are copied",
         "flitcube_copier or flitcube_header_decoder"}}},
      {{{"leaves_in_order", kLemma, "a buffer keeps its flits in order", "flitcube_input_buffer"},
        {"no_flit_invented", kSafety, "each flit that leaves came in, and is no spent header"},
        {"no_flit_doubled", kSafety, "no flit leaves twice"},
        {"no_flit_reordered", kSafety, "no flit passes another on its way"}}},
      {{{"stores_flits_unchanged", kLemma, "a buffer holds what was sent",
         "flitcube_input_buffer"}}},
      {{{"remembers_the_route", kLemma, "a buffered flit is bound where its header said",
         "flitcube_route_stage or flitcube_header_decoder"}}},
      {{{"no_flit_changed", kSafety, "a flit leaves as it came, but for a head's hop"}}},
      {{{"no_flit_misrouted", kSafety, "a flit leaves by the port that its header names"},
        {"no_flit_out_of_class", kSafety, "and on a virtual channel that its header allows"},
        {"no_flit_out_of_network", kSafety, "and in the virtual network that it came by"},
        {"no_escape_out_of_order", kSafety, "an adaptive head escapes only by its lowest port"}}},
      {{{"no_adaptive_head_queued", kSafety,
         "it takes an adaptive channel only if it cannot get stuck behind another packet"}}},
      {{{"body_follows_its_head", kLemma, "a packet that has begun to leave holds its channel",
         "flitcube_route_stage"},
        {"no_packets_mixed", kSafety, "a virtual channel carries one whole packet at a time"}}},
      {{{"reserves_for_a_head", kLemma,
         "only a waiting head reserves a channel, and one it may take", "flitcube_route_stage"}}},
      {{{"hides_no_header", kLemma, "a buffer holds no spent header unknown to its sender",
         "flitcube_route_stage"}}},
      {{{"no_port_stops", kProgress, "a flit with a free way and all credits leaves"},
        {"no_credit_leaked", kProgress, "a packet under way uses every credit that it is given"},
        {"no_credit_lost", kProgress, "an emptied buffer returns all its credits"}}},
      // Migration relies on this: paths that share no channel never wait.
      {{{"advances_without_delay", kLemma, "a flit with a credit and no rival is granted at once",
         "flitcube_route_stage or flitcube_output_stage"}}},
      {{{"counts_each_wait", kLemma, "each cycle of a wait counts towards the starvation limit",
         "flitcube_priority"}}},
      {{{"no_flit_passed_over", kWait, "a flit that could move waits at most --max-wait cycles",
         "u_properties.g_waits.u_waits.waited_q"}},
       kLongInduction},
      {{{"no_head_starved", kSearchedFor, "a head does not keep losing its virtual channel",
         "u_properties.g_waits.u_waits.lost_q"}},
       kNone},
  };
  return steps;
}

}  // namespace flitcube
