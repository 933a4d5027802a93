#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

double mean_flits(const std::vector<PacketKind>& kinds) {
  double flits = 0;
  double weight = 0;
  for (const PacketKind& kind : kinds) {
    flits += kind.weight * (kind.flits + kind.reply_flits);
    weight += kind.weight;
  }
  return flits / weight;
}

}  // namespace flitcube
