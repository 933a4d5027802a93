#include "models/fast/planes/bundles.h"

#include <algorithm>
#include <utility>

namespace flitcube::sliced {

Bundles::Bundles(const PlaneShape& shape)
    : shape_(shape),
      fans_(std::size_t{shape.blocks} * shape.groups),
      ids_(std::size_t{shape.nodes} * shape.channels) {}

void Bundles::add(Channel from, Channel to, Course course, bool is_hop) {
  course.block = to.node / kBlockNodes;
  course.group = to.port / kGroupChannels;
  const unsigned word = from.port % kGroupChannels;
  const unsigned far_word = to.port % kGroupChannels;
  const unsigned rotation = (to.node - from.node) % kBlockNodes;
  Fan& fan = fans_[from.node / kBlockNodes * shape_.groups + from.port / kGroupChannels];

  auto bundle = std::ranges::find_if(fan.bundles, [&](const Bundle& one) {
    if (one.course != course) return false;
    if (one.mask[word] == 0) return one.mask[one.shuffle.source_of(far_word)] == 0;
    return one.far_channels[word] == to.port && one.rotations[word] == rotation;
  });
  if (bundle == fan.bundles.end()) bundle = fan.bundles.insert(bundle, {.course = course});
  PlaneWords& entries = bundle->shuffle.entries;
  std::swap(entries[far_word], *std::ranges::find(entries, Shuffle::entry(word)));
  bundle->rotations[word] = rotation;
  bundle->far_channels[word] = to.port;

  const Word bit = Word{1} << from.node % kBlockNodes;
  bundle->mask[word] |= bit;
  fan.wired[word] |= bit;
  fan.hops[word] |= is_hop ? bit : 0;
  ids_[std::size_t{from.node} * shape_.channels + from.port] = bundle - fan.bundles.begin();
  longest_delay_ = std::max<unsigned>(longest_delay_, course.delay);
}

Channel Bundles::far_end(NodeId node, unsigned channel) const {
  const Bundle& bundle = at(node, channel);
  const unsigned word = channel % kGroupChannels;
  const auto bit = static_cast<NodeId>((node + bundle.rotations[word]) % kBlockNodes);
  return {bundle.course.block * kBlockNodes + bit, bundle.far_channels[word]};
}

}  // namespace flitcube::sliced
