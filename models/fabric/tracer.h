#pragma once

#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/pin_trace.h"
#include "models/fabric/tag.h"
#include "sw/topology/topology.h"

namespace flitcube {

struct PacketRecord;

// Gathers the flits seen on links into a Trace.
class Tracer {
 public:
  Tracer(const Topology& topology, bool has_pins) : topology_(topology) {
    if (has_pins) trace_.pins = std::make_shared<PinTrace>();
  }

  // A flit left its buffer for `link` in `cycle`.
  void on_flit(Channel link, unsigned vc, Tag tag, bool tail, Cycle cycle);
  void on_delivery(Tag tag, const Delivery& delivery);
  // A link that died has taken all or part of it.
  void on_loss(Tag tag, const PacketRecord& record);

  // Brings the trace's streams and undelivered packets up to date. `record_of` gives null for a tag
  // that no packet has had.
  void take_stock(const std::function<const PacketRecord*(Tag)>& record_of);
  const Trace& trace() const { return trace_; }

 private:
  struct OpenUse {
    ChannelUse use;
    bool ended = false;
  };

  std::vector<ChannelUse> take_uses(Tag tag);
  void add_to_streams(Stream packet);
  void lengthen_pause();

  const Topology& topology_;
  std::unordered_map<Tag, std::vector<OpenUse>> in_flight_;
  // By the ends and the ports of their route and whether they arrived, and then in order of time.
  std::map<std::tuple<NodeId, NodeId, std::vector<Port>, bool>, std::vector<Stream>> streams_;
  // How many of them follow an earlier one on their route.
  std::size_t later_streams_ = 0;
  Trace trace_;
};

}  // namespace flitcube
