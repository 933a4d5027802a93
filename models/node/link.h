#pragma once

#include <optional>
#include <utility>

#include "models/config/config.h"
#include "models/node/link_breaker.h"
#include "models/node/serializer.h"
#include "models/router/pipeline.h"
#include "models/router/wires.h"

namespace flitcube {

// Flits go forward, and credits and acknowledgements come back. The register at the far end is the
// last of the cycles, so one cycle is a bare wire.
struct WireRegisters {
  WireRegisters(unsigned flit_cycles, unsigned credit_cycles)
      : flits(flit_cycles - 1), credits(credit_cycles - 1), acks(flit_cycles - 1) {}

  bool is_empty() const { return flits.is_empty() && credits.is_empty() && acks.is_empty(); }
  CreditWires back(const CreditWires& wires) {
    return {.credit = credits.shift(wires.credit), .ack = acks.shift(wires.ack)};
  }

  Pipeline<FlitWires> flits;
  Pipeline<VcMask> credits;
  Pipeline<VcMask> acks;
};

// One direction of a link.
class LinkPipeline {
 public:
  explicit LinkPipeline(const LinkConfig& config, unsigned cycles_per_flit = 1,
                        std::optional<LinkBreaker> breaker = std::nullopt)
      : breaker_(std::move(breaker)),
        registers_(config.cycles, config.cycles + config.credit_delay) {
    if (cycles_per_flit > 1) serializer_.emplace(cycles_per_flit);
  }

  // Call each once a cycle, with the wires at its near end. They return those at its far end.
  FlitWires forward(const FlitWires& flit) {
    return breaker_ ? carry(breaker_->forward(flit)) : carry(flit);
  }
  CreditWires back(const CreditWires& wires) {
    const CreditWires late = registers_.back(wires);
    return breaker_ ? breaker_->back(late) : late;
  }

  // Those calls would change nothing while its wires are silent. A breaker watches the time.
  bool is_idle() const {
    return !breaker_ && (!serializer_ || serializer_->is_empty()) && registers_.is_empty();
  }

 private:
  FlitWires carry(const FlitWires& flit) {
    return serializer_ ? registers_.flits.shift(serializer_->shift(flit))
                       : registers_.flits.shift(flit);
  }

  std::optional<LinkBreaker> breaker_;
  std::optional<Serializer> serializer_;
  WireRegisters registers_;
};

}  // namespace flitcube
