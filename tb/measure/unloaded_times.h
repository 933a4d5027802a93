#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "models/fabric/fabric.h"
#include "tb/measure/link_sequences.h"

namespace flitcube {

// How long each packet would have taken in an empty network. That is measured, by sending one like
// it alone through routers of the same kind, so it holds whatever those do. There is one
// measurement for each length of packet and of route; with unequal links or switches, for each
// sequence of links; and with a designer's RTL, for each sequence of ports too.
class UnloadedTimes {
 public:
  struct Times {
    Cycle head = 0;
    Cycle tail = 0;
  };

  // `fabric` must outlive the times.
  explicit UnloadedTimes(const Fabric& fabric);

  // For each packet that will be asked about.
  void on_sent(const Packet& packet) {
    if (tells_ways_apart_) remember(packet);
    if (sequences_) sequences_->on_sent(packet);
  }
  Times of(const Delivery& delivery);

 private:
  void remember(const Packet& packet);
  Times of_remembered(const Delivery& delivery);
  Times measure(const Way& way, std::uint32_t flits, bool is_adaptive);
  std::optional<Cycle> lone_latency(const Way& way, const Config& config, std::uint32_t payload);

  const Fabric& fabric_;
  // A designer's RTL may sit at some nodes only, and may be quicker on some turns.
  bool tells_ways_apart_;
  std::vector<bool> has_rtl_;
  // Only if links are unequal or there are switches, and nothing else tells ways apart.
  std::optional<LinkSequences> sequences_;
  // By hops, or else by sequence: lengths in flits and kinds of header, with their times.
  std::vector<std::vector<std::tuple<std::uint32_t, bool, Times>>> by_links_;
  // By label, source, target and hops.
  std::multimap<std::tuple<std::uint64_t, NodeId, NodeId, std::size_t>, Way> under_way_;
  std::map<std::pair<Way, std::uint32_t>, Times> by_way_;
  // Where only hops count, a short way is the start of a long one. By what measure() may change.
  std::map<std::tuple<unsigned, Switching, Engine>, std::optional<EmptyWay>> longest_ways_;
};

}  // namespace flitcube
