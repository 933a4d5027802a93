#include "models/fabric/tracer.h"

#include <algorithm>

namespace flitcube {

void Tracer::on_flit(Channel link, unsigned vc, Tag tag, bool tail, Cycle cycle) {
  const auto far = topology_.reverse(link);
  if (trace_.truncated || !far) return;
  std::vector<OpenUse>& uses = in_flight_[tag];
  auto open = std::find_if(uses.begin(), uses.end(), [&](const OpenUse& known) {
    return !known.ended && Channel{known.use.from, known.use.port} == link && known.use.vc == vc;
  });
  if (open == uses.end()) {
    open = uses.insert(open, {{.from = link.node,
                               .to = far->node,
                               .port = link.port,
                               .vc = static_cast<std::uint8_t>(vc),
                               .first = cycle}});
  }
  ++open->use.flits;
  open->use.last = cycle;
  open->ended = tail;
}

void Tracer::on_delivery(Tag tag, const Delivery& delivery) {
  if (trace_.packets.size() == Trace::kMaxPackets) {
    trace_.truncated = true;
    return;
  }
  for (OpenUse& open : in_flight_[tag]) {
    open.use.packet = static_cast<std::uint32_t>(trace_.packets.size());
    trace_.uses.push_back(open.use);
  }
  in_flight_.erase(tag);
  trace_.packets.push_back(delivery);
}

}  // namespace flitcube
