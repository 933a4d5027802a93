#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/prove/circuit.h"
#include "app/prove/deadline.h"
#include "models/rtl/rtl_design.h"

namespace flitcube {

// A router, and the bounds to which its properties hold it.
struct ProofSubject {
  RouterConfig router;
  unsigned link_ports = 0;
  unsigned quiet_cycles = 24;
  // 0 for none.
  unsigned max_wait = 0;

  unsigned channels() const { return link_ports + router.local_channels(link_ports); }
  // 0 if it has no effect.
  unsigned starvation_limit() const { return router.ranks_vnets() ? router.starvation_limit : 0; }
  std::uint64_t buffer_bits() const {
    return std::uint64_t{8} * router.flit_bytes * router.buffer_flits * router.all_vcs() *
           channels();
  }
};

// Yosys needs gigabytes for more, and no solver would get anywhere.
inline constexpr std::uint64_t kMostBufferBits = 1 << 17;

// A design with its neighbours and the properties of rtl/formal/, as Yosys has reduced it to a
// circuit. Registers without a reset start at any value.
struct ProofModel {
  Circuit circuit;
  bool has_lemmas = false;
  // By label. A cover's alarm is raised when it is reached.
  std::map<std::string, Literal> assertions;
  std::map<std::string, Literal> covers;
  // The circuit's inputs, by port. The rest stand for values at power-up, and for undefined ones.
  std::map<std::string, std::vector<std::size_t>> ports;
  // By their full names, lowest bit first. A bit on which nothing depends has no literal.
  std::map<std::string, std::vector<std::optional<Literal>>> signals;
  // The registers of the built router with their namesakes, which not all of them always equal.
  std::vector<Twin> namesakes;
};

// Both keep their work in the cache, and throw InputError if Yosys cannot read the design, or not
// in time.
ProofModel model_without_lemmas(const RtlDesign& design, const ProofSubject& subject,
                                Deadline deadline);
// With the lemmas, if the design has the registers that they name.
ProofModel router_model(const RtlDesign& design, const ProofSubject& subject, Deadline deadline);

}  // namespace flitcube
