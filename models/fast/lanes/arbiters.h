#pragma once

#include <algorithm>
#include <cstdint>

#include "models/config/config.h"
#include "models/fast/lanes/lanes.h"
#include "sw/base/zeroed_block.h"

namespace flitcube {

// The arbiter of every output. Each policy is an order on requesters: the lowest rank wins.
class Arbiters {
 public:
  Arbiters(const RouterConfig& config, unsigned link_ports, Lanes& lanes)
      : policy_(config.arbiter),
        link_ports_(link_ports),
        lanes_(lanes),
        grant_times_(policy_ == Arbiter::kLeastRecent
                         ? lanes.count() * (link_ports + 1) * sizeof(std::uint64_t)
                         : 0,
                     ZeroedBlock::Use::kSparse) {}

  std::uint64_t rank(LaneId output, std::uint16_t last_winner, const Lane& input) const {
    const std::uint16_t number = requester(input);
    if (policy_ == Arbiter::kRoundRobin) {
      return static_cast<std::uint16_t>(number - last_winner - 1);
    }
    return policy_ == Arbiter::kFixed ? number : grant_times(output)[number] << 16 | number;
  }

  void commit(LaneId output, const Lane& input) {
    lanes_[output].last_winner = requester(input);
    if (policy_ == Arbiter::kLeastRecent) grant_times(output)[requester(input)] = ++grants_;
  }

  // All that the arbiter remembers of `input`, in a form that repeats when the traffic does.
  std::uint32_t standing(LaneId output, std::uint16_t last_winner, const Lane& input) const {
    if (policy_ != Arbiter::kLeastRecent) return rank(output, last_winner, input);
    const std::uint64_t* times = grant_times(output);
    const std::uint64_t own = times[requester(input)];
    return std::count_if(times, times + (link_ports_ + 1) * lanes_.vcs(),
                         [own](std::uint64_t time) { return time < own; });
  }

  // Only one injection channel can reach any output, so all share a number.
  std::uint16_t requester(const Lane& input) const {
    return std::min<unsigned>(input.input, link_ports_) * lanes_.vcs() + input.vc;
  }

 private:
  std::uint64_t* grant_times(LaneId output) const {
    return reinterpret_cast<std::uint64_t*>(grant_times_.data()) +
           std::size_t{output} * (link_ports_ + 1);
  }

  Arbiter policy_;
  unsigned link_ports_;
  Lanes& lanes_;
  ZeroedBlock grant_times_;
  std::uint64_t grants_ = 0;
};

}  // namespace flitcube
