#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/workload.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Numbers the sequences of delays and rates that packets meet on their links, and keeps each
// packet's number until it is delivered.
class LinkSequences {
 public:
  using Id = std::uint32_t;

  struct Link {
    LinkTraits traits;
    bool from_router = true;
    bool to_router = true;
  };

  // `topology` must outlive this.
  explicit LinkSequences(const Topology& topology) : topology_(topology) {}

  void on_sent(const Packet& packet);
  Id on_delivered(const Delivery& delivery);
  std::vector<Link> links_of(Id id) const;

 private:
  // A sequence is a shorter one and a link. The empty one is number 0.
  struct Step {
    Id before = 0;
    std::uint32_t link = 0;
  };

  const Topology& topology_;
  std::vector<Step> steps_{1};
  std::unordered_map<std::uint64_t, Id> ids_;
  std::unordered_multimap<std::uint64_t, Id> under_way_;
  std::vector<std::uint32_t> links_;
};

}  // namespace flitcube
