#include <gtest/gtest.h>

#include "sw/base/random.h"
#include "sw/firmware/collective/collective_program.h"
#include "sw/firmware/collective/steps.h"
#include "sw/firmware/sending.h"

namespace flitcube {
namespace {

Extent naive_share(Extent whole, ByteCount unit, unsigned share, unsigned shares) {
  const ByteCount units = divide_rounding_up(whole.bytes, unit);
  const ByteCount start = std::min(whole.bytes, unit * share_start(units, share, shares));
  const ByteCount end = std::min(whole.bytes, unit * share_start(units, share + 1, shares));
  return {whole.start + start, end - start};
}

void append_addresses(Extent extent, std::vector<Address>& addresses) {
  for (ByteCount at = 0; at < extent.bytes; ++at) addresses.push_back(extent.start + at);
}

std::vector<Address> block_by_block(const Collective& collective, Blocks blocks, unsigned strand) {
  const ByteCount unit = collective.unit_bytes();
  const unsigned strands = collective.strands();
  std::vector<Address> addresses;
  for (unsigned index = 0; index < blocks.count; ++index) {
    if ((index & blocks.mask) != blocks.value) continue;
    const unsigned block = (blocks.origin + index) % collective.blocks();
    const Extent whole = collective.has_vector()
                             ? naive_share({0, collective.bytes}, unit, block, collective.blocks())
                             : Extent{block * collective.bytes, collective.bytes};
    const unsigned turn = collective.operation == Operation::kAllToAll ? 0 : block;
    append_addresses(naive_share(whole, unit, (strand + turn) % strands, strands), addresses);
  }
  return addresses;
}

Collective random_collective(Random& random) {
  Collective collective{.operation = static_cast<Operation>(random.below(7)),
                        .algorithm = static_cast<Algorithm>(random.below(5))};
  if (random.chance(0.4)) collective.algorithm = Algorithm::kCube;
  const bool is_cube = collective.algorithm == Algorithm::kCube;
  collective.ranks = is_cube || collective.algorithm == Algorithm::kButterfly
                         ? 2U << random.below(10)
                         : 2 + random.below(200);
  collective.bytes = random.below(2U << random.below(collective.has_vector() ? 15 : 5));
  if (collective.operation == Operation::kBroadcast &&
      (is_cube || collective.algorithm == Algorithm::kRing)) {
    collective.chunks = 1 + random.below(150);
  }
  return collective;
}

TEST(Blocks, GiveTheBytesOfEachOfTheirPiecesInOrder) {
  Random random(1);
  for (int turn = 0; turn < 4000; ++turn) {
    const Collective collective = random_collective(random);
    const unsigned strand = random.below(collective.strands());
    const Step step = step_of(collective, random.below(collective.ranks), strand,
                              random.below(step_count(collective)));
    if (step.targets.empty()) continue;
    for (const Blocks& blocks : {step.from, step.to}) {
      std::vector<Address> addresses;
      blocks.for_each_piece(collective, strand,
                            [&](Extent piece) { append_addresses(piece, addresses); });
      ASSERT_EQ(addresses, block_by_block(collective, blocks, strand)) << turn;
    }
  }
}

TEST(Blocks, PassOverTheEmptyPiecesOfAShortVector) {
  const Collective collective{8, 4096, 1, Operation::kAllReduce, Algorithm::kCube};
  const Blocks all{0, collective.ranks};
  unsigned visits = 0;
  for (unsigned strand = 0; strand < collective.strands(); ++strand) {
    all.for_each_piece(collective, strand, [&](Extent /*piece*/) { ++visits; });
  }
  EXPECT_GE(visits, 2U);
  EXPECT_LE(visits, 2 * Pieces::kGroup);
}

TEST(CollectiveMap, HasAnOutboxOfOneMessageWhereAllStepsAreAlike) {
  const CollectiveMap map({1000, 256, 1, Operation::kAllToAll, Algorithm::kRing});
  EXPECT_EQ(map.slot_table - map.outbox, 1000U);
}

// So no delay of a message can make the outbox overflow.
TEST(CollectiveMap, HasAnOutboxForAllMessagesOfARound) {
  const CollectiveMap map({1000, 256, 1, Operation::kAllToAll, Algorithm::kDirect});
  EXPECT_EQ(map.slot_table - map.outbox, 255'000U);
}

}  // namespace
}  // namespace flitcube
