#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "tb/measure/traffic_watcher.h"
#include "tb/results/results.h"

namespace flitcube {

// What some packets asked of the network, and what they got.
struct Service {
  // Made inside the window.
  std::uint64_t offered_packets = 0;
  std::uint64_t offered_flits = 0;
  std::uint64_t offered_bytes = 0;
  std::uint64_t offered_hops = 0;
  // Delivered inside the window.
  std::uint64_t accepted_flits = 0;
  std::uint64_t accepted_bytes = 0;
  // Measured, and delivered at any time.
  std::uint64_t measured_packets = 0;
  Cycle latency_sum = 0;
  Cycle latency_max = 0;

  Service& operator+=(const Service& more);
};

// The packets from one node to another.
struct FlowService {
  NodeId source = 0;
  NodeId target = 0;
  Service service;
};

// Holds only the flows that occur.
class FlowTable final : public TrafficWatcher {
 public:
  void on_offered(const Packet& packet, std::size_t hops, std::uint32_t flits,
                  ByteCount payload_bytes) override;
  void on_accepted(const Delivery& delivery, ByteCount payload_bytes) override;
  void on_measured(const Delivery& delivery, Cycle latency) override;

  std::size_t size() const { return services_.size(); }
  // By source, then by target.
  std::vector<FlowService> flows() const;

 private:
  Service& service_of(NodeId source, NodeId target) {
    return services_[std::uint64_t{source} << 32 | target];
  }

  std::unordered_map<std::uint64_t, Service> services_;
};

// Flits made, and flits delivered.
struct Throughput {
  std::uint64_t offered = 0;
  std::uint64_t accepted = 0;

  double served() const { return static_cast<double>(accepted) / static_cast<double>(offered); }
};

// How evenly the network serves the sources, by the flits a cycle that it delivers for each. It
// leaves out nodes that had no traffic. Jain's index is (Σx)² / (N·Σx²), and does not allow for
// nodes that offer less than others.
Results fairness_of(std::span<const Throughput> sources, Cycle cycles);

}  // namespace flitcube
