#include "sw/firmware/packet_format.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <vector>

#include "sw/base/random.h"

namespace flitcube {
namespace {

std::vector<std::uint8_t> header_of(const PacketFormat& format, const std::vector<Hop>& route) {
  std::vector<std::uint8_t> header(format.header_bytes(route.size()), 0xee);
  EXPECT_EQ(format.write_header(route, header).size(), header.size());
  return header;
}

TEST(PacketFormat, PacksFieldsFromBitZeroAndEndsWithAllOnes) {
  EXPECT_THAT(header_of({6, 1, 4}, {{0}, {5}, {2}}),
              testing::ElementsAre(0b11110001, 0b1110, 0, 0));
}

TEST(PacketFormat, NeverSplitsAFieldOverTwoFlits) {
  EXPECT_THAT(header_of({6, 1, 1}, {{0}, {5}, {2}}), testing::ElementsAre(0b110001, 0b111011));
}

TEST(PacketFormat, PutsTheClassAboveThePort) {
  EXPECT_THAT(header_of({2, 2, 1}, {{1, VcClass::kUpper}}), testing::ElementsAre(0b00111010));
}

TEST(PacketFormat, KeepsTheLastClassOnAnEjectionChannelOfOneLink) {
  EXPECT_THAT(header_of({2, 2, 1, true}, {{1, VcClass::kUpper}}), testing::ElementsAre(0b10111010));
}

RC_GTEST_PROP(PacketFormat, CarriesAnyRouteAtAnyFlitWidth, (std::uint64_t seed)) {
  Random random(seed);
  const unsigned flit_bytes = 1 + random.below(1 << random.below(8));
  // From 63 ports on, a field has nine bits.
  const PacketFormat format(1 + random.below(flit_bytes == 1 ? 62 : kMaxPorts), 2, flit_bytes);
  std::vector<Hop> route(random.below(300));
  for (Hop& hop : route) {
    hop = {static_cast<Port>(random.below(format.ports())), static_cast<VcClass>(random.below(4))};
  }
  const std::vector<std::uint8_t> header = header_of(format, route);
  for (std::size_t hop = 0; hop < route.size(); ++hop) {
    RC_ASSERT(format.hop_at(header, hop) == route[hop]);
  }
  RC_ASSERT(format.ejects(format.hop_at(header, route.size())));
}

TEST(Placement, FitsItsFlitsAtEveryWidth) {
  for (unsigned flit_bytes = 1; flit_bytes <= 128; ++flit_bytes) {
    const Placement widest{kMaxImageBytes - 1, flit_bytes - 1};
    const unsigned room = 8 * flit_bytes * PacketFormat(4, 1, flit_bytes).placement_flits();
    EXPECT_LE(std::bit_width(widest.encode()), room);
    EXPECT_EQ(Placement::decode(widest.encode()).offset, widest.offset);
    EXPECT_EQ(Placement::decode(widest.encode()).padding, widest.padding);
  }
}

TEST(VcClasses, SplitTheChannelsInTwo) {
  EXPECT_EQ(vcs_of_class(VcClass::kAny, 3), 0b111);
  EXPECT_EQ(vcs_of_class(VcClass::kLower, 3), 0b001);
  EXPECT_EQ(vcs_of_class(VcClass::kUpper, 3), 0b110);
  EXPECT_EQ(vcs_of_class(VcClass::kFirst, 8), 0b1);
  EXPECT_EQ(vcs_of_class(VcClass::kLower, 1), 0b1);
}

}  // namespace
}  // namespace flitcube
