#include "sw/firmware/collective/steps.h"

namespace flitcube {

ByteCount Blocks::bytes(const Collective& collective, unsigned strand) const {
  ByteCount sum = 0;
  for_each_piece(collective, strand, [&](Extent piece) { sum += piece.bytes; });
  return sum;
}

std::uint64_t Blocks::members_of_group() const {
  std::uint64_t members = 1;
  for (unsigned bit = 1; bit < Pieces::kGroup; bit *= 2) {
    members = (mask & bit) == 0 ? members | members << bit : members << (value & bit);
  }
  return count < Pieces::kGroup ? members & ((std::uint64_t{1} << count) - 1) : members;
}

unsigned step_count(const Collective& collective) {
  using enum Operation;
  const Operation operation = collective.operation;
  const unsigned dimensions = collective.dimensions();
  const unsigned others = collective.ranks - 1;
  if (others == 0) return 0;
  switch (collective.algorithm) {
    case Algorithm::kCube:
      if (operation == kBroadcast) return dimensions + collective.chunks;
      return operation == kAllReduce ? 2 * dimensions : dimensions;
    case Algorithm::kButterfly:
      return dimensions;
    case Algorithm::kRing:
      if (operation == kBroadcast) return others - 1 + collective.chunks;
      if (operation == kAllToAll) return collective.ranks;
      return operation == kAllReduce ? 2 * others : others;
    case Algorithm::kDirect:
      if (operation == kBroadcast) return 1;
      if (operation == kAllGather) return collective.ranks;
      return operation == kAllReduce ? others + collective.ranks : others;
    case Algorithm::kTree:
      break;
  }
  return collective.reduces() || operation == kAllGather ? 2 * dimensions : dimensions;
}

Step step_of(const Collective& collective, Rank rank, unsigned strand, unsigned step) {
  switch (collective.algorithm) {
    case Algorithm::kButterfly:
      if (collective.operation == Operation::kBroadcast) break;
      [[fallthrough]];
    case Algorithm::kCube:
      return cube_step(collective, rank, strand, step);
    case Algorithm::kRing:
      return ring_step(collective, rank, step);
    case Algorithm::kDirect:
      return direct_step(collective, rank, step);
    case Algorithm::kTree:
      break;
  }
  return tree_step(collective, rank, step);
}

unsigned round_end(const Collective& collective, unsigned step) {
  if (collective.algorithm != Algorithm::kDirect) return step + 1;
  const unsigned others = collective.ranks - 1;
  return collective.reduces() && step < others ? others : step_count(collective);
}

bool ends_mirrored(const Collective& collective) {
  return collective.algorithm == Algorithm::kTree && collective.operation == Operation::kAllToAll;
}

}  // namespace flitcube
