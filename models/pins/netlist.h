#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <systemc>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "models/monitor/broken_links.h"
#include "models/pins/clock_domain.h"
#include "models/pins/gated_interface.h"
#include "models/pins/router_source.h"
#include "sw/topology/wiring.h"

namespace flitcube {

// The block diagram of `pins`, `rtl` and `cosim`: a wiring as routers, interfaces and links on
// SystemC signals. A signal wakes its reader, and only plain blocks with work are clocked; the RTL
// gets every edge. Only routers are modules with ports.
class Netlist final : public sc_core::sc_module {
 public:
  Netlist(const sc_core::sc_module_name& module_name, const Wiring& wiring, const Config& config,
          const std::optional<Fault>& fault, BrokenLinks& broken_links, RouterSource& source,
          IndexSet& awake_interfaces);
  ~Netlist() override;

  NodeId nodes() const { return routers_.size(); }
  bool has_router(NodeId node) const { return routers_.has(node); }
  RouterPins& router(NodeId node) const { return *routers_[node].pins; }
  ClockDomain& routers() { return routers_; }
  GatedInterface& interface(NodeId node) const { return *gated_interfaces_[node]; }
  // Puts their outputs on the wires.
  void drive_interfaces();

  // What a rising edge does to the gated routers.
  std::function<void()> clock_routers = [this] { routers_.clock(); };

  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_in<bool> rst_ni{"rst_ni"};

 private:
  // One channel of a block.
  struct End {
    ClockDomain& domain;
    unsigned number;
    unsigned channel;

    ClockDomain::Member& member() const { return domain[number]; }
    template <typename Wires>
    WireEnd<Wires> input(std::vector<Wires>& wires, ChannelSet& live) const {
      return {&wires[channel], &live, &domain.awake(), channel, number};
    }
    // If the block has ports.
    template <typename PortVector, typename Wires>
    void bind(PortVector RouterPins::*ports, WireSignal<Wires>& signal) const {
      RouterPins* const pins = member().pins;
      if (pins != nullptr && (pins->*ports).size() != 0) (pins->*ports)[channel](signal);
    }
  };

  using SC_CURRENT_USER_MODULE = Netlist;
  void on_rising_edge();
  void on_falling_edge();

  template <typename Part>
  Part& keep(std::unique_ptr<Part> part);

  // Each connects the signal of an output, and binds that port to it.
  WireSignal<FlitWires>& drive_flits(End end, const WireEnd<FlitWires>& reader);
  WireSignal<CreditWires>& drive_credits(End end, const WireEnd<CreditWires>& reader);
  End end_of(Terminal terminal);
  void tie_off(End end);
  void join(End from, End to);
  void add_wire(const Wire& wire, const std::optional<Fault>& fault, BrokenLinks& broken_links);

  // The bundle and the blocks, in the order of their making.
  std::vector<std::shared_ptr<void>> parts_;
  WireBundle& bundle_;
  // For ports that have no link: what their inputs read, and where their outputs end.
  WireSignal<FlitWires> no_flit_;
  WireSignal<CreditWires> no_credit_;
  std::deque<FlitWires> loose_flits_{1};
  std::deque<CreditWires> loose_credits_{1};
  IndexSet awake_routers_;
  IndexSet awake_links_;
  ClockDomain routers_;
  ClockDomain interfaces_;
  ClockDomain links_;
  std::vector<GatedInterface*> gated_interfaces_;
};

}  // namespace flitcube
