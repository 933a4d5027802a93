#include "app/prove/properties.h"

namespace flitcube {

// Small steps are far quicker to prove than one large one, and a redesign keeps more of them.
const std::vector<ProofStep>& proof_steps() {
  using enum Property::Kind;
  static const std::vector<ProofStep> steps{
      {{{"grants_one_requester", kLemma, "an arbiter grants one of any requests"},
        {"grants_fairly", kLemma, "nobody waits for another to win twice"}},
       true},
      {{{"grants_each_output_once", kLemma, "an output that is asked grants one buffer"}}, true},
      {{{"keeps_its_way", kLemma, "a packet holds a channel that exists"}}},
      {{{"counts_its_flits", kLemma, "a buffer's count fits its pointers"},
        {"input_credits_conserved", kLemma, "each credit of a sender is somewhere"},
        {"no_credit_invented", kSafety, "each credit answers a flit"}}},
      {{{"output_credits_conserved", kLemma, "each credit of an output is somewhere"},
        {"no_flit_without_a_credit", kSafety, "no receiver overflows"}}},
      {{{"one_packet_at_a_time", kLemma, "a virtual channel has one holder"},
        {"knows_a_head", kLemma, "a buffer and its sender agree on where packets start"}}},
      {{{"leaves_in_order", kLemma, "a buffer keeps its flits in order"},
        {"no_flit_invented", kSafety, "each flit that leaves came in, and is no spent header"},
        {"no_flit_doubled", kSafety, "no flit leaves twice"},
        {"no_flit_reordered", kSafety, "no flit passes another on its way"}}},
      {{{"stores_flits_unchanged", kLemma, "a buffer holds what was sent"}}},
      {{{"remembers_the_route", kLemma, "a buffered flit is bound where its header said"}}},
      {{{"no_flit_changed", kSafety, "a flit leaves as it came, but for a head's shift"}}},
      {{{"no_flit_misrouted", kSafety, "a flit leaves by the port that its header names"},
        {"no_flit_out_of_class", kSafety, "and on a virtual channel that its header allows"}}},
      {{{"body_follows_its_head", kLemma, "a packet that has begun to leave holds its channel"},
        {"no_packets_mixed", kSafety, "a virtual channel carries one whole packet at a time"}}},
      {{{"no_port_stops", kProgress, "a flit with a free way and all credits leaves"},
        {"no_credit_leaked", kProgress, "a packet under way uses every credit that it is given"},
        {"no_credit_lost", kProgress, "an emptied buffer returns all its credits"}}},
      {{{"advances_without_delay", kLemma,
         "a flit with a credit and no rival is granted at once"}}},
  };
  return steps;
}

}  // namespace flitcube
