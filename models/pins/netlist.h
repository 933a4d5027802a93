#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/fabric/network.h"
#include "models/pins/link_module.h"
#include "models/pins/node_signals.h"
#include "models/pins/router_source.h"

namespace flitcube {

// The routers of a topology, its links, and the signals between them.
class Netlist final : public sc_core::sc_module {
 public:
  Netlist(const sc_core::sc_module_name& module_name, const NetworkContext& context,
          const std::optional<Fault>& fault, RouterSource& source);
  ~Netlist() override;

  const std::vector<NodeSignals>& signals() const { return signals_; }
  const RouterPins& router(NodeId node) const { return *routers_[node]; }

  sc_core::sc_signal<bool> clk{"clk"};
  sc_core::sc_signal<bool> rst_n{"rst_n"};

 private:
  void connect(ChannelSignals& from, ChannelSignals& to, const LinkConfig& config,
               const std::optional<Fault>& fault);
  void bind(RouterPins& router, NodeSignals& signals);

  template <typename Part, typename... Arguments>
  Part* make(Arguments... arguments) {
    auto part = std::make_shared<Part>(arguments...);
    parts_.push_back(part);
    return part.get();
  }

  // Signals, links and routers, in the order of their making.
  std::vector<std::shared_ptr<void>> parts_;
  std::vector<NodeSignals> signals_;
  std::vector<RouterPins*> routers_;
};

}  // namespace flitcube
