#include "sw/topology/measures/healthy_distances.h"

#include "sw/topology/kinds/banyan_hypercube.h"

namespace flitcube {

HealthyDistances::HealthyDistances(const Geometry& geometry)
    : address_bits_(geometry.address_bits()), wiring_(BanyanHypercube(geometry)) {
  for (unsigned level = 0; level < geometry.levels; ++level) {
    const std::vector<unsigned> distances = wiring_.distances_from(level << address_bits_);
    distances_.insert(distances_.end(), distances.begin(), distances.end());
  }
}

}  // namespace flitcube
