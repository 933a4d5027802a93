#pragma once

#include <memory>
#include <utility>

#include "sw/topology/link_table.h"
#include "tests/support/random_config.h"

namespace flitcube {

// Some or all channels get a delay and a rate of their own, which differ by direction.
inline std::unique_ptr<Topology> with_random_links(std::unique_ptr<Topology> topology,
                                                   Random& random) {
  const double share = one_of(random, {0.2, 0.5, 1.0});
  LinkTable links(*topology);
  for_each_channel(*topology, [&](Channel channel) {
    if (!random.chance(share)) return;
    links[channel] = {one_of(random, {0U, 1U, 2U, 3U, 9U}), one_of(random, {1U, 1U, 2U, 3U, 7U})};
  });
  return with_link_traits(std::move(topology), std::move(links));
}

}  // namespace flitcube
