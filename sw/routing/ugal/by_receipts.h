#pragma once

#include <memory>

#include "sw/routing/routing.h"

namespace flitcube {

// UGAL for any graph. A source's queue cannot tell two routes apart that part at a switch, so it
// goes by how long its packets took on each kind of route.
std::unique_ptr<Routing> make_ugal_by_receipts(const RoutingContext& context);

}  // namespace flitcube
