#pragma once

#include <initializer_list>

#include "models/config/config.h"
#include "sw/base/random.h"

namespace flitcube {

template <typename T>
T one_of(Random& random, std::initializer_list<T> values) {
  return values.begin()[random.below(values.size())];
}

// A random value for every setting but `engine`, `skip` and the mechanisms, boundary values among
// them. On routes of up to 7 hops in a 4-cube, a packet always has room for payload.
Config random_config(Random& random);
// Adds virtual networks, priority, multicast and adaptive routers, for which `fast` steps plain
// ones.
Config with_mechanisms(Config config, Random& random);

}  // namespace flitcube
