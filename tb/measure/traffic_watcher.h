#pragma once

#include <cstddef>
#include <cstdint>

#include "models/fabric/workload.h"

namespace flitcube {

// Looks more closely at a workload's packets than every run can afford. Replies count too.
class TrafficWatcher {
 public:
  virtual ~TrafficWatcher() = default;

  // A packet that is made inside the window, even if its source queue then refuses it.
  virtual void on_offered(const Packet& packet, std::size_t hops, std::uint32_t flits,
                          ByteCount payload_bytes) = 0;
  // A packet that is delivered inside the window.
  virtual void on_accepted(const Delivery& delivery, ByteCount payload_bytes) = 0;
  // A measured packet, whenever it is delivered.
  virtual void on_measured(const Delivery& /*delivery*/, Cycle /*latency*/) {}
};

}  // namespace flitcube
