#include "sw/base/text.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern hotspot_pattern(const PatternRequest& request) {
  const auto& words = request.words;
  const auto hot = static_cast<NodeId>(
      words.size() > 1 ? parse_integer(words[1], "the hotspot's node", 0, request.nodes - 1) : 0);
  const double share = words.size() > 2 ? parse_real(words[2], "the hotspot's share", 0, 1) : 0.1;
  const auto draw = [hot, share, nodes = request.nodes](NodeId, Random& random) {
    return random.chance(share) ? hot : static_cast<NodeId>(random.below(nodes));
  };
  return {draw, 1 - share, [hot](NodeId) { return std::vector{hot}; }};
}

}  // namespace flitcube
