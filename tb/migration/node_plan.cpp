#include "tb/migration/node_plan.h"

#include <algorithm>

namespace flitcube {

std::map<NodeId, NodePlan> plan_nodes(const std::vector<Image>& images,
                                      const std::vector<Wave>& waves,
                                      const std::optional<Live>& live) {
  std::map<NodeId, NodePlan> plans;
  for (const Image& image : images) {
    plans[image.from].bytes_before = image.bytes;
    plans[image.to].bytes_after = image.bytes;
    if (!live) continue;
    const ByteCount pages = divide_rounding_up(image.bytes, live->page_bytes);
    plans[image.from].map_bytes = divide_rounding_up(pages, kPagesAWord) * sizeof(std::uint32_t);
  }
  for (const Wave& wave : waves) {
    for (const Leg& leg : wave.legs) {
      NodePlan& target = plans[leg.to];
      if (!leg.last) {
        target.relay_bytes = std::max(target.relay_bytes, leg.bytes);
        target.relay_buffers = std::min(target.relay_buffers + 1, 2U);
      } else if (target.bytes_before != 0) {
        target.spare_bytes = std::max(target.spare_bytes, leg.bytes);
      }
    }
    for (const Order& order : wave.orders) {
      ByteCount& mailbox_bytes = plans[order.node].mailbox_bytes;
      mailbox_bytes = std::max<ByteCount>(mailbox_bytes, order.command.bytes().size());
    }
  }
  return plans;
}

}  // namespace flitcube
