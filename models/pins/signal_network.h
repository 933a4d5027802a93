#pragma once

#include <memory>
#include <optional>

#include "models/monitor/watched_network.h"
#include "models/pins/netlist.h"
#include "models/pins/waveform.h"

namespace flitcube {

using RouterSourceMaker = std::unique_ptr<RouterSource> (*)(const NetworkContext&);

// A netlist, with the monitor and the waveform on its routers' pins. A subclass binds its clock and
// its reset, and says when the edges come.
class SignalNetwork : public WatchedNetwork {
 public:
  // Throws InputError for too many nodes.
  SignalNetwork(const NetworkContext& context, RouterSourceMaker make_source);

  std::optional<Mismatch> mismatch() const final { return mismatch_; }
  Netlist& netlist() { return *netlist_; }

 protected:
  NetworkInterface& interface(NodeId node) final { return netlist_->interface(node).interface(); }
  void clock_alone(NodeId node, RouterWires& wires) final {
    netlist_->router(node).clock_alone(wires);
  }

  // Once, when the reset has taken effect.
  void start_waveform();
  // The steps of `cycle`: the interfaces' outputs go on the wires; the routers' inputs have
  // settled; the rising edge has come, and their outputs have settled.
  void drive_interfaces() { netlist_->drive_interfaces(); }
  void before_edge(Cycle cycle);
  void after_edge(Cycle cycle);
  // For plain routers that nothing else looks at within a cycle: the monitor sees each one's pins
  // just before and after its own edge, while it is in the cache, and not in those two steps.
  void watch_while_clocking();

 private:
  void watch_inputs(NodeId node, const ClockDomain::Member& router, Cycle cycle);
  void watch_outputs(NodeId node, ClockDomain::Member& router, Cycle cycle);
  void clock_and_watch();

  NetworkContext context_;
  std::unique_ptr<RouterSource> source_;
  std::unique_ptr<Netlist> netlist_;
  std::unique_ptr<Waveform> waveform_;
  std::optional<Mismatch> mismatch_;
  bool watches_while_clocking_ = false;
  // Of the coming edge.
  Cycle cycle_ = 0;
};

}  // namespace flitcube
