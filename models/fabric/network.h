#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/config/wiring_of.h"
#include "models/fabric/fabric.h"
#include "models/fabric/scoreboard.h"
#include "models/fabric/tracer.h"

namespace flitcube {

// Throws InputError for settings that are out of range, or do not suit the topology.
void require_buildable(const Topology& topology, const Config& config);

using Activity = std::vector<ChannelActivity>;

// What a fabric lends to its network, for the network's life.
struct NetworkContext {
  const Topology& topology;
  const Config& config;
  const FabricOptions& options;
  Scoreboard& scoreboard;
  Residents& residents;
  std::vector<std::string>& errors;
  // Null unless a trace is wanted.
  Tracer* tracer;

  Wiring wiring() const { return wiring_of(topology, config); }
};

// The routers, links and network interfaces: the part in which engines differ.
class Network {
 public:
  virtual ~Network() = default;

  // Puts a new packet of the scoreboard in its source's queue.
  virtual void enqueue(Tag tag) = 0;
  // As in Fabric.
  virtual void discard_queued() = 0;

  // The two halves of the cycle `now`; workloads act between them. The first delivers packets, by
  // node and channel. Nothing may move in a cycle from `until` on.
  virtual void receive(Cycle now, Cycle until) = 0;
  virtual void send(Cycle now, Cycle until) = 0;

  // Nothing has moved for so long that no flit, credit or acknowledgement is on a wire.
  virtual bool is_quiet() const = 0;
  // The clock jumps while the network is quiet.
  virtual void idle(Cycle /*cycles*/) {}
  // Between cycles. Passes up to `most` of them at once, if it can, and returns how many.
  virtual Cycle skip(Cycle /*most*/) { return 0; }
  // A workload is about to be woken, or the limit of the run has moved.
  virtual void on_interruption() {}
  // Of an idle network, and the last that is done with it. Adds to the errors.
  virtual void audit(Cycle /*now*/) {}

  // All but the waits in source queues.
  virtual Counters counters() const = 0;
  // The same, for each account.
  virtual std::vector<Counters> shares() const { return {counters()}; }
  virtual std::uint64_t flits_sent(Channel channel) const = 0;
  // Activity is wanted from now on.
  virtual void count_activity() {}
  // Called only after that.
  virtual Activity activity() const = 0;
  // All but the scoreboard's counts.
  virtual Census census() const = 0;
  virtual std::vector<Wait> waits() const = 0;
  virtual std::optional<Mismatch> mismatch() const { return std::nullopt; }
};

struct Fabric::NetworkMaker {
  std::function<std::unique_ptr<Network>(const NetworkContext&)> make;
};

}  // namespace flitcube
