#pragma once

#include <initializer_list>
#include <string>

#include "models/config/config.h"
#include "sw/base/random.h"

namespace flitcube {

template <typename T>
T one_of(Random& random, std::initializer_list<T> values) {
  return values.begin()[random.below(values.size())];
}

// Boundary values of every key that bears on timing. On routes of up to 7 hops in a 4-cube, a
// packet always has room for payload.
inline Config random_config(Random& random) {
  Config config;
  config.router = {
      one_of(random, {1U, 2U, 3U, 4U, 4U, 9U, 128U}), one_of(random, {1U, 2U, 3U, 5U, 8U, 8U, 16U}),
      one_of(random, {1U, 1U, 2U, 3U, 4U}),           static_cast<Switching>(random.below(4)),
      one_of(random, {1U, 1U, 1U, 2U, 3U, 8U}),       static_cast<Arbiter>(random.below(3)),
      random.chance(0.3) ? Ports::kOne : Ports::kAll};
  config.link = {one_of(random, {1U, 1U, 2U, 5U, 40U}), one_of(random, {0U, 0U, 1U, 3U})};
  config.node.inject_cycles = one_of(random, {1U, 1U, 2U, 4U});
  config.node.eject_cycles = one_of(random, {1U, 1U, 2U, 4U});
  if (config.router.buffers_whole_packets()) {
    config.router.buffer_flits += config.router.flit_bytes < 4 ? 13 : 4;
  } else if (random.chance(0.2)) {
    config.node.max_packet_flits = 14 + random.below(10);
  }
  config.seed = random.next();
  return config;
}

}  // namespace flitcube
