#pragma once

#include <memory>
#include <optional>
#include <systemc>
#include <vector>

#include "models/config/link_timing.h"
#include "models/fabric/fabric_options.h"
#include "models/monitor/broken_links.h"
#include "models/pins/interface_module.h"
#include "models/pins/router_source.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The fabric's block diagram: the routers, a network interface for each node, and a link for each
// direction between two nodes. The interface of a switch has no channels.
class Netlist final : public sc_core::sc_module {
 public:
  Netlist(const sc_core::sc_module_name& module_name, const Topology& topology,
          const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
          RouterSource& source);
  ~Netlist() override;

  NodeId nodes() const { return routers_.size(); }
  bool has_router(NodeId node) const { return routers_[node] != nullptr; }
  const RouterPins& router(NodeId node) const { return *routers_[node]; }
  RouterPins& router(NodeId node) { return *routers_[node]; }
  InterfaceModule& interface(NodeId node) { return *interfaces_[node]; }

  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_in<bool> rst_ni{"rst_ni"};

 private:
  // One channel of a router or an interface.
  struct End {
    RouterPins& block;
    unsigned channel;
  };

  template <typename Part>
  Part& keep(std::unique_ptr<Part> part);
  template <typename Block>
  Block* place(std::unique_ptr<Block> block);
  template <typename Wires>
  sc_core::sc_signal<Wires>& signal_from(sc_core::sc_out<Wires>& driver);

  void add_wire(End from, End to);
  void add_link(End from, End to, const LinkTiming& timing, const std::optional<Fault>& fault,
                const std::optional<LinkBreaker>& breaker);

  // Signals and modules, in the order of their making.
  std::vector<std::shared_ptr<void>> parts_;
  std::vector<RouterPins*> routers_;
  std::vector<InterfaceModule*> interfaces_;
};

}  // namespace flitcube
