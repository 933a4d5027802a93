#pragma once

#include <optional>
#include <utility>

#include "models/config/config.h"
#include "models/node/link_breaker.h"
#include "models/node/serializer.h"
#include "models/router/pipeline.h"
#include "models/router/wires.h"

namespace flitcube {

// One direction of a link: flits go forward, and credits and acknowledgements come back. The
// register at the far end is the last of its cycles, so a link of one cycle is a wire.
class LinkPipeline {
 public:
  explicit LinkPipeline(const LinkConfig& config, unsigned cycles_per_flit = 1,
                        std::optional<LinkBreaker> breaker = std::nullopt)
      : breaker_(std::move(breaker)),
        flits_(config.cycles - 1),
        credits_(config.cycles - 1 + config.credit_delay),
        acks_(config.cycles - 1) {
    if (cycles_per_flit > 1) serializer_.emplace(cycles_per_flit);
  }

  // Call each once a cycle, with the wires at its near end. They return those at its far end.
  FlitWires forward(const FlitWires& flit) {
    return breaker_ ? carry(breaker_->forward(flit)) : carry(flit);
  }
  CreditWires back(const CreditWires& wires) {
    const CreditWires late{.credit = credits_.shift(wires.credit), .ack = acks_.shift(wires.ack)};
    return breaker_ ? breaker_->back(late) : late;
  }

  // Those calls would change nothing while its wires are silent. A breaker watches the time.
  bool is_idle() const {
    return !breaker_ && (!serializer_ || serializer_->is_empty()) && flits_.is_empty() &&
           credits_.is_empty() && acks_.is_empty();
  }

 private:
  FlitWires carry(const FlitWires& flit) {
    return serializer_ ? flits_.shift(serializer_->shift(flit)) : flits_.shift(flit);
  }

  std::optional<LinkBreaker> breaker_;
  std::optional<Serializer> serializer_;
  Pipeline<FlitWires> flits_;
  Pipeline<VcMask> credits_;
  Pipeline<VcMask> acks_;
};

}  // namespace flitcube
