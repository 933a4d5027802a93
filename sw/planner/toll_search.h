#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "sw/planner/send_timing.h"

namespace flitcube {

struct RatedPath {
  std::vector<ChannelId> channels;
  // That of its slowest channel.
  double rate = 0;
  // The sum of its tolls over its rate: a send pays for each channel for as long as it lasts.
  double cost = 0;
};

// Finds cheapest paths over channels of unequal rate. Its arrays serve one search after another.
class TollSearch {
 public:
  // Both must outlive the search.
  TollSearch(const ChannelTable& wiring, const ChannelRates& rates);

  // `tolls` are positive, one for each channel. The two nodes differ and are connected.
  RatedPath cheapest(NodeId from, NodeId to, const std::vector<double>& tolls);

  // A measure of time that is the same on every machine.
  std::uint64_t channels_scanned() const { return channels_scanned_; }

 private:
  struct Label {
    std::uint32_t search = 0;
    ChannelId by = 0;
    double toll = 0;
  };
  // The search from the source, or the one back from the target.
  struct Side {
    std::vector<Label> labels;
    std::vector<std::pair<double, NodeId>> frontier;
  };

  // The least tolls over channels faster than `too_slow`; no channels if that is `limit` or more.
  RatedPath least_tolls(std::array<NodeId, 2> ends, const std::vector<double>& tolls,
                        double too_slow, double limit);
  RatedPath path_through(NodeId meeting, std::array<NodeId, 2> ends, double tolls) const;

  const ChannelTable& wiring_;
  const ChannelRates& rates_;
  double top_rate_;
  std::array<Side, 2> sides_;
  std::uint32_t search_ = 0;
  std::uint64_t channels_scanned_ = 0;
};

}  // namespace flitcube
