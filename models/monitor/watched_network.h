#pragma once

#include <vector>

#include "models/fabric/network.h"
#include "models/monitor/broken_links.h"
#include "models/monitor/index_set.h"
#include "models/monitor/node_probe.h"
#include "models/monitor/pin_monitor.h"
#include "models/node/network_interface.h"

namespace flitcube {

// A network of plain interfaces, and of routers that are known by their pins alone. What joins and
// clocks them is left to a subclass.
//
// Cycles that the fabric jumps over give the routers no edge, and another design may take any time.
// So the network is quiet only when no router owes a credit, and each is empty or says on `blocked`
// or `starved` that its flits wait, as its credits confirm. Otherwise the clock runs on, until the
// router acts or the timeout has passed.
class WatchedNetwork : public Network {
 public:
  // Throws InputError if the network would not fit in memory.
  explicit WatchedNetwork(const NetworkContext& context);

  void enqueue(Tag tag) final;
  void discard_queued() final;
  void receive(Cycle now, Cycle until) override;
  void send(Cycle now, Cycle until) final;
  bool is_quiet() const final { return is_quiet_; }
  void audit(Cycle now) override;

  Counters counters() const final;
  std::vector<Counters> shares() const final { return monitor_.shares(); }
  std::uint64_t flits_sent(Channel channel) const final;
  Activity activity() const final;
  Census census() const final { return monitor_.census(); }
  std::vector<Wait> waits() const final { return monitor_.waits(); }

 protected:
  virtual NetworkInterface& interface(NodeId node) = 0;
  // The interfaces' outputs are set. Gives the clock edge that ends `cycle`, and shows the monitor
  // each router's inputs before it and outputs after it.
  virtual void end_cycle(Cycle cycle) = 0;
  // For the audit: one edge of one router, which is taken off its wires for good.
  virtual void clock_alone(NodeId node, RouterWires& wires) = 0;

  PinMonitor& monitor() { return monitor_; }
  // All, unless a subclass takes out those that are idle. It must put them back for a live input.
  IndexSet& awake_interfaces() { return awake_interfaces_; }
  BrokenLinks& broken_links() { return broken_links_; }

 private:
  NodeProbe::Shared shared_;
  BrokenLinks broken_links_{shared_};
  std::vector<NodeProbe> probes_;
  IndexSet awake_interfaces_;
  PinMonitor monitor_;
  Cycle settle_cycles_;
  Cycle quiet_cycles_ = 0;
  bool is_quiet_ = false;
};

}  // namespace flitcube
