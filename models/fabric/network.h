#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "models/fabric/tracer.h"
#include "models/node/channel_map.h"
#include "models/node/receivers.h"
#include "models/router/lanes.h"
#include "sw/topology/topology.h"

namespace flitcube {

// What a fabric lends to its network.
struct NetworkContext {
  const Topology& topology;
  const Config& config;
  const ChannelMap& channels;
  // The network wires the injection and ejection channels, and may use the links.
  Lanes& lanes;
  std::vector<std::string>& errors;
  // Null unless a trace is wanted.
  Tracer* tracer;
};

// The routers and links between the interfaces: the part in which engines differ.
class Network {
 public:
  virtual ~Network() = default;

  // Simulates the lanes' current tick, which is `cycle`. Takes the `probes` that have arrived, and
  // adds the `acknowledgements` whose time is known.
  virtual void step(Tick horizon, Cycle cycle, const std::vector<CircuitEvent>& probes,
                    std::vector<CircuitEvent>& acknowledgements) = 0;
  // The clock jumps while nothing moves.
  virtual void idle(Cycle /*cycles*/) {}

  // Flit-hops and waits in routers.
  virtual Counters counters() const = 0;
  virtual std::uint64_t flits_sent(Channel channel) const = 0;
  // All but the interfaces' counts.
  virtual Census census() const = 0;
  virtual std::vector<Wait> waits() const = 0;
  virtual std::optional<Mismatch> mismatch() const { return std::nullopt; }
};

}  // namespace flitcube
