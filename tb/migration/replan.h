#pragma once

#include <vector>

#include "tb/migration/migration.h"

namespace flitcube {

// Sets of nodes that send to each other, on the network's own routes.
using NodeGroups = std::vector<std::vector<NodeId>>;

// Makes a schedule safe though its sends may run at any time, as they may in frames or beside other
// traffic. `company` is that which shares the move's virtual channel. No image then relies on
// finding its place free. A send whose route would close a cycle of channel dependencies takes the
// network's own route instead, and sends that share a channel are booked one after another.
void replan(const Fabric& fabric, Migration& migration, const NodeGroups& company = {});

}  // namespace flitcube
