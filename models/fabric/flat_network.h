#pragma once

#include <vector>

#include "models/fabric/network.h"
#include "models/router/routers.h"

namespace flitcube {

// The `fast` engine: every router of the fabric on one array of lanes.
class FlatNetwork final : public Network {
 public:
  explicit FlatNetwork(const NetworkContext& context);

  void step(Tick horizon, Cycle cycle, const std::vector<CircuitEvent>& probes,
            std::vector<CircuitEvent>& acknowledgements) override;

  Counters counters() const override;
  std::uint64_t flits_sent(Channel channel) const override;
  Census census() const override;
  std::vector<Wait> waits() const override;

  const Routers& routers() const { return routers_; }

 private:
  void wire(NodeId node);
  CircuitEvent acknowledgement_of(CircuitEvent probe) const;

  NetworkContext context_;
  Lanes& lanes_;
  Routers routers_;
  std::vector<Departure> departures_;
};

}  // namespace flitcube
