#pragma once

#include <cstring>
#include <type_traits>

#include "sw/firmware/hal.h"

namespace flitcube {

// Without padding, a record has the same bytes on the host and on a 32-bit core.
template <typename T>
concept Record = std::has_unique_object_representations_v<T>;

// Element `index` of a table in the node's memory, which need not be aligned.
template <Record T>
T load(Hal& hal, Address table, std::size_t index = 0) {
  T record;
  std::memcpy(&record, &hal.memory()[table + index * sizeof record], sizeof record);
  return record;
}

template <Record T>
void store(Hal& hal, Address table, std::size_t index, const T& record) {
  std::memcpy(&hal.memory()[table + index * sizeof record], &record, sizeof record);
}

}  // namespace flitcube
