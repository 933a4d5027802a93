#include "models/fast/planes/parcels.h"

#include "models/fabric/buffer_limit.h"
#include "sw/base/backlog.h"

namespace flitcube::sliced {

Parcels::Parcels(const PlaneShape& shape, Planes& planes, unsigned extra)
    : planes_(planes),
      lanes_(shape.lanes),
      first_rest_(shape.layout.rest),
      rest_bits_(shape.layout.rest_bits),
      queues_(
          require_fits_memory((std::size_t{shape.nodes} * lanes_ + extra) * sizeof(ParcelQueue)),
          ZeroedBlock::Use::kDense) {}

std::uint32_t Parcels::remaining(NodeId node, unsigned lane) const {
  return (queue(node, lane).laps << rest_bits_) +
         planes_.input(node, lane).number(first_rest_, rest_bits_) + 1;
}

void Parcels::set_remaining(NodeId node, unsigned lane, std::uint32_t flits) const {
  const NodeBits input = planes_.input(node, lane);
  for (unsigned bit = 0; bit < rest_bits_; ++bit) input.clear(first_rest_ + bit);
  input.clear(kBehind);
  input.clear(kLaps);
  queue(node, lane).laps = 0;
  load(queue(node, lane), input, flits);
}

void Parcels::end_lap(NodeId node, unsigned lane) const {
  if (--queue(node, lane).laps == 0) planes_.input(node, lane).clear(kLaps);
}

[[gnu::noinline]] void Parcels::grow() {
  free_ = parcels_.size();
  lengthen_backlog(parcels_);
}

}  // namespace flitcube::sliced
