#include <gmock/gmock.h>

#include <array>
#include <cstring>
#include <map>
#include <numeric>

#include "models/node/network_interface.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

using Bytes = std::vector<std::uint8_t>;

// A node and nothing else: no scoreboard, and no tags.
struct BareNode : NodeBus {
  void read(unsigned /*channel*/, unsigned /*vnet*/, std::span<std::uint8_t> bytes) override {
    for (std::uint8_t& byte : bytes) byte = outgoing.at(bytes_read++);
  }
  bool is_ready(unsigned /*channel*/) override { return true; }
  void write(unsigned /*channel*/, unsigned /*vc*/, ByteCount offset,
             std::span<const std::uint8_t> bytes) override {
    for (const std::uint8_t byte : bytes) memory[offset++] = byte;
  }
  void on_packet(unsigned /*channel*/, unsigned /*vc*/, ByteCount /*offset*/,
                 ByteCount bytes) override {
    ++packets;
    bytes_announced += bytes;
  }

  Bytes outgoing;
  std::size_t bytes_read = 0;
  std::map<ByteCount, std::uint8_t> memory;
  unsigned packets = 0;
  std::size_t bytes_announced = 0;
};

// The interface's outputs are wired to its inputs, as if through routers that spend no header flit.
BareNode through_interface(const Config& config, const Bytes& bytes,
                           std::optional<ByteCount> offset) {
  const PacketFormat format(1, config.router.vcs, config.router.flit_bytes);
  NetworkInterface interface(config, 1, 1);
  BareNode node;
  node.outgoing = bytes;
  Bytes header(format.header_bytes(1));
  format.write_header(std::array{Hop{0, VcClass::kFirst}}, header);
  interface.queue({header, bytes.size(), offset});
  for (unsigned cycle = 0; cycle < 5000; ++cycle) {
    interface.receive(node);
    interface.send(node);
    EXPECT_EQ(interface.flit_o[0].tag, 0);
    interface.flit_i = interface.flit_o;
    interface.credit_i = interface.credit_o;
    interface.clock();
  }
  return node;
}

TEST(NetworkInterface, PlacesBytesByTheBitsOfTheFlitsAlone) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Config config = random_config(random);
    Bytes bytes(one_of<std::size_t>(random, {0, 1, 2, 3, 4, 5, 100}));
    std::iota(bytes.begin(), bytes.end(), 1);
    const ByteCount offset =
        random.chance(0.5) ? 7 : kMaxImageBytes - std::max<ByteCount>(bytes.size(), 1);
    std::map<ByteCount, std::uint8_t> expected;
    for (const std::uint8_t byte : bytes) expected[offset + byte - 1] = byte;

    const BareNode node = through_interface(config, bytes, offset);
    EXPECT_EQ(node.memory, expected);
    EXPECT_EQ(node.bytes_announced, bytes.size());
    EXPECT_GE(node.packets, 1);
  }
}

TEST(NetworkInterface, StoresNothingAfterTheImpossiblePlacement) {
  for (const unsigned flit_bytes : {1U, 2U, 3U, 4U, 5U, 128U}) {
    const PacketFormat format(1, 1, flit_bytes);
    for (const bool is_possible : {false, true}) {
      const std::uint64_t bits = (is_possible ? Placement{} : format.no_placement()).encode();
      Bytes bytes(std::size_t{8} * flit_bytes);
      std::memcpy(bytes.data(), &bits, sizeof bits);
      const BareNode node = through_interface({{.flit_bytes = flit_bytes}}, bytes, std::nullopt);
      EXPECT_EQ(node.packets, 1);
      EXPECT_EQ(node.memory.empty(), !is_possible) << flit_bytes;
    }
  }
}

}  // namespace
}  // namespace flitcube
