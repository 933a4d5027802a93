#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"

namespace flitcube {

// One of the routers on a packet's way.
struct Stop {
  // The first has no way in, and the last none out.
  Port in = 0;
  Port out = 0;
  bool has_rtl = true;
  // The traits of the link out.
  unsigned cycles = 0;
  unsigned cycles_per_flit = 1;
  // The first and the last may be endpoints that are plugged in.
  bool has_router = true;

  friend auto operator<=>(const Stop&, const Stop&) = default;
};

using Way = std::vector<Stop>;

// Of plain links, by one port after another.
Way any_way(std::size_t hops, unsigned ports);

class Corridor;

// Just the routers of one way, of `ports` links each, for packets that go through them alone.
class EmptyWay final : private Workload {
 public:
  EmptyWay(const Way& way, unsigned ports, Config config, FabricOptions options);
  ~EmptyWay() override;

  std::size_t hops() const;
  // Sends a packet over the first `hops` links. Nothing if it does not arrive.
  std::optional<Cycle> latency(std::size_t hops, std::uint32_t payload_flits);

 private:
  void on_delivery(const Delivery& delivery) override;

  std::unique_ptr<const Corridor> corridor_;
  std::unique_ptr<Fabric> fabric_;
  std::optional<Cycle> latency_;
};

}  // namespace flitcube
