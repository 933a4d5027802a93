#pragma once

#include <memory>

#include "models/fast/planes/dying_links.h"
#include "models/fast/planes/heads.h"
#include "models/fast/planes/sinks.h"
#include "models/fast/planes/source_queues.h"
#include "models/fast/planes/vc_matcher.h"

namespace flitcube::sliced {

// A fabric's state, and all that works on one packet or flit at a time. The logic on planes calls
// it.
struct Machinery : FabricState {
  explicit Machinery(const NetworkContext& lent)
      : FabricState(lent),
        energy(lent.options.energy_events ? std::make_unique<EnergyWatch>(*this) : nullptr) {}

  // A flit or a credit, by a wire that is narrow or dies.
  [[gnu::noinline]] void send_alone(bool is_flit, NodeId node, unsigned lane) {
    if (!is_flit) return links.send_back(Links::Single::Kind::kCredit, node, lane);
    const LaneFacts& from = shape.facts[lane];
    const Course& course = links.flits.bundles.at(node, from.channel).course;
    course.dies ? dying_links.on_sent(node, from.channel, from.vc)
                : links.send_flit(node, from.channel, from.vc, course.delay);
  }

  Ledger ledger{*this};
  std::unique_ptr<EnergyWatch> energy;
  Heads heads{*this, ledger, energy.get()};
  VcMatcher matcher{*this, heads};
  Payloads payloads{shape.router.flit_bytes, shape.router.buffer_flits};
  SourceQueues sources{*this, payloads};
  Sinks sinks{*this, payloads};
  DyingLinks dying_links{*this, ledger};
};

// The logic of all routers, interfaces and wires, for one instruction set.
class PlaneLogic {
 public:
  virtual ~PlaneLogic() = default;

  // The sinks take their flits.
  virtual void receive() = 0;
  // The sources and routers send theirs, and the wires bring what can be used in the next tick.
  virtual void send() = 0;
};

}  // namespace flitcube::sliced
