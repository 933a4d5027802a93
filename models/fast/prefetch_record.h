#pragma once

#include "models/fabric/scoreboard.h"
#include "sw/base/fetch_early.h"

namespace flitcube {

inline void prefetch_record(const Scoreboard& packets, Tag tag) {
  if (const PacketRecord* record = packets.find(tag)) {
    fetch_early(record);
    fetch_early(&record->delivery.injected);
  }
}

}  // namespace flitcube
