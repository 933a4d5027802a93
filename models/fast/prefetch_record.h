#pragma once

#include "models/fabric/scoreboard.h"

namespace flitcube {

inline void prefetch_record(const Scoreboard& packets, Tag tag) {
  if (const PacketRecord* record = packets.find(tag)) {
    __builtin_prefetch(record, 1);
    __builtin_prefetch(&record->delivery.injected, 1);
  }
}

}  // namespace flitcube
