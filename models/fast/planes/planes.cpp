#include "models/fast/planes/planes.h"

#include "models/fabric/buffer_limit.h"

namespace flitcube::sliced {

// The times of grants are many, but few are ever touched.
Planes::Planes(const PlaneShape& shape, const WayTable& way_table)
    : shape_(shape),
      block_words_(way_table.block_planes * kGroupChannels),
      times_a_node_(way_table.grant_times),
      way_words_(BitSet::words_for(way_table.ways.size())),
      memory_(require_fits_memory(std::size_t{shape.blocks} * block_words_ * sizeof(Word)),
              ZeroedBlock::Use::kDense),
      grant_times_(shape.nodes * way_table.grant_times * sizeof(std::uint64_t),
                   ZeroedBlock::Use::kSparse),
      awake_(shape.blocks),
      ways_(shape.blocks * way_words_),
      awake_blocks_(BitSet::words_for(shape.blocks)) {
  for (unsigned number = 0; number < shape.blocks; ++number) reset(number, way_table);
}

void Planes::reset(unsigned number, const WayTable& way_table) const {
  const auto fill = [&](unsigned first_plane, unsigned channel, Word planes) {
    for_each_bit(planes, first_plane, [&](unsigned plane) {
      block(number)[plane * kGroupChannels + channel] = ~Word{0};
    });
  };
  const Word all_credits =
      Word{shape_.router.buffer_flits} << kCredits | 1U << kHasCredit | 1U << kDrained;
  for (unsigned channel = 0; channel < kGroupChannels; ++channel) {
    for (unsigned row = 0; row < shape_.first_source_row; ++row) {
      fill(shape_.outputs + row * shape_.layout.output_planes, channel, all_credits);
    }
    for (const ArbiterBank* bank : {&way_table.switch_outputs, &way_table.switch_inlets}) {
      for (unsigned row = 0; row < bank->rows; ++row) {
        fill(bank->first_plane + row * bank->planes(), channel, bank->at_reset[channel]);
      }
    }
  }
}

unsigned Planes::flits(NodeId node, unsigned lane) const {
  const NodeBits bits = input(node, lane);
  return bits.number(shape_.layout.count, shape_.count_bits) + bits[kArrived] - bits[kPopped];
}

}  // namespace flitcube::sliced
