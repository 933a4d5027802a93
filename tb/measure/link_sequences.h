#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tb/measure/lone_packet.h"

namespace flitcube {

// Numbers the sequences of delays and rates that packets meet on their links, and keeps each
// packet's number until it is delivered.
class LinkSequences {
 public:
  using Id = std::uint32_t;

  // `topology` must outlive this.
  explicit LinkSequences(const Topology& topology) : topology_(topology) {}

  void on_sent(const Packet& packet);
  Id on_delivered(const Delivery& delivery);
  // Over those links, with no RTL.
  Way way_of(Id id) const;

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
