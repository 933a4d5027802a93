#pragma once

#include "tb/migration/migration.h"
#include "tb/traffic/traffic.h"

namespace flitcube {

struct LoadedMigration {
  // Its verdict's counters cover the other jobs' packets too.
  MigrationResult migration;
  // The same move through an empty network.
  Cycle cycles_alone = 0;
  // The packets made while the move ran, and the very same ones without the move.
  TrafficResult with_move;
  TrafficResult without_move;
};

// Runs `migration` on a new fabric while the nodes that it neither leaves nor fills exchange
// traffic. With two or more virtual channels that traffic keeps to the upper ones and the move to
// the first, so together they cannot deadlock, unless the traffic's routing needs both classes.
// A move in frames is replanned so that they cannot in any case. Throws InputError if no node is
// left to send.
LoadedMigration migrate_under_load(Fabric& fabric, Migration migration, TrafficSpec background);

}  // namespace flitcube
