#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <systemc>
#include <vector>

#include "models/config/link_timing.h"
#include "models/fabric/fabric_options.h"
#include "models/monitor/broken_links.h"
#include "models/pins/clock_domain.h"
#include "models/pins/interface_module.h"
#include "models/pins/router_source.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The fabric's block diagram: the routers, a network interface for each node, and a link for each
// direction between two nodes. The interface of a switch has no channels. Each kind of module
// has its clock gated.
class Netlist final : public sc_core::sc_module {
 public:
  Netlist(const sc_core::sc_module_name& module_name, const Topology& topology,
          const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
          RouterSource& source, IndexSet& awake_interfaces);
  ~Netlist() override;

  NodeId nodes() const { return routers_.size(); }
  bool has_router(NodeId node) const { return routers_.has(node); }
  RouterPins& router(NodeId node) const { return routers_[node].pins; }
  const ClockDomain& routers() const { return routers_; }
  InterfaceModule& interface(NodeId node) const { return *interface_modules_[node]; }
  // Puts their outputs on the wires.
  void drive_interfaces();

  // What a rising edge does to the gated routers.
  std::function<void()> clock_routers = [this] { routers_.clock(); };

  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_in<bool> rst_ni{"rst_ni"};

 private:
  // One channel of a module.
  struct End {
    const ClockDomain& domain;
    unsigned number;
    unsigned channel;

    RouterPins& pins() const { return domain[number].pins; }
    Harness& harness() const { return domain[number].harness; }
    Harness::Signals& signals() const { return harness().channels[channel]; }
    WireEnd told_in(ChannelSet& live) const { return {&live, &domain.awake(), channel, number}; }
  };

  using SC_CURRENT_USER_MODULE = Netlist;
  void on_rising_edge();
  void on_falling_edge();

  template <typename Part>
  Part& keep(std::unique_ptr<Part> part);
  template <typename Block>
  Block* place(std::unique_ptr<Block> block);
  template <typename Wires>
  WireSignal<Wires>& add_signal(WireEnd driver, WireEnd reader);

  // Binds the ports of an output, or of an input.
  static void bind_sender(End end, WireSignal<FlitWires>& flits, WireSignal<CreditWires>& credits);
  static void bind_receiver(End end, WireSignal<FlitWires>& flits,
                            WireSignal<CreditWires>& credits);
  void add_wire(End from, End to);
  void add_link(End from, End to, const LinkTiming& timing, const std::optional<Fault>& fault,
                const std::optional<LinkBreaker>& breaker);

  // Signals and modules, in the order of their making.
  std::vector<std::shared_ptr<void>> parts_;
  unsigned data_words_;
  IndexSet awake_routers_;
  IndexSet awake_links_;
  ClockDomain routers_{awake_routers_};
  ClockDomain interfaces_;
  ClockDomain links_{awake_links_};
  std::vector<InterfaceModule*> interface_modules_;
};

}  // namespace flitcube
