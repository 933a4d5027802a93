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
  void drive_interfaces();
  void before_edge(Cycle cycle);
  void after_edge(Cycle cycle);

 private:
  NetworkContext context_;
  std::unique_ptr<RouterSource> source_;
  std::unique_ptr<Netlist> netlist_;
  std::unique_ptr<Waveform> waveform_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace flitcube
