#pragma once

#include "app/peers/booksim_keys.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

// The file's `traffic`. Without a network, it judges only the name.
Pattern translate_pattern(BookSimKeys& keys, const Topology* topology);

}  // namespace flitcube
