#pragma once

#include <deque>
#include <memory>
#include <systemc>
#include <vector>

#include "models/fabric/network.h"
#include "models/pins/link_module.h"
#include "models/pins/node_signals.h"
#include "models/pins/router_source.h"

namespace flitcube {

// The routers of a topology, its links, and the signals between them.
class Netlist {
 public:
  Netlist(const NetworkContext& context, const std::optional<Fault>& fault, RouterSource& source);
  ~Netlist();

  const std::vector<NodeSignals>& signals() const { return signals_; }
  const RouterPins& router(NodeId node) const { return *routers_[node]; }

  sc_core::sc_signal<bool> clk{"clk"};
  sc_core::sc_signal<bool> rst_n{"rst_n"};

 private:
  void connect(ChannelSignals& from, ChannelSignals& to, const LinkConfig& config,
               const std::optional<Fault>& fault);
  void bind(RouterPins& router, NodeSignals& signals);

  std::deque<sc_core::sc_signal<FlitWires>> flit_signals_;
  std::deque<sc_core::sc_signal<CreditWires>> credit_signals_;
  std::vector<NodeSignals> signals_;
  std::vector<std::unique_ptr<LinkModule>> links_;
  std::vector<std::unique_ptr<RouterPins>> routers_;
};

}  // namespace flitcube
