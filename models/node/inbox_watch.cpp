#include "models/node/inbox_watch.h"

#include <fmt/format.h>

#include <algorithm>

namespace flitcube {

std::optional<std::string> InboxWatch::on_arrival(NodeId node, Written packet, Cycle since) {
  std::optional<std::string> fault;
  for (std::size_t back = 1; back <= kept_.size() && !fault; ++back) {
    const Kept& earlier = kept_[(arrived_ - back) % kMostKept];
    if (earlier.heard < since) break;
    const std::uint64_t first = std::max(earlier.start, packet.start);
    const std::uint64_t end = std::min(std::uint64_t{earlier.start} + earlier.bytes,
                                       std::uint64_t{packet.start} + packet.bytes);
    if (first >= end) continue;
    fault = fmt::format(
        "bytes {} to {} of node {} came from node {}, and were overwritten from node {} before the "
        "program heard of them",
        first, end - 1, node, earlier.source, packet.source);
  }
  if (kept_.size() < kMostKept) kept_.emplace_back();
  kept_[arrived_++ % kMostKept] = {packet};
  return fault;
}

void InboxWatch::on_heard(Cycle now) {
  if (arrived_ - heard_ <= kMostKept) kept_[heard_ % kMostKept].heard = now;
  ++heard_;
}

}  // namespace flitcube
