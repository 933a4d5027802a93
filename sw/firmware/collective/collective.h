#pragma once

#include <cstdint>

#include "sw/firmware/hal.h"

// What a collective operation is, and how its data is cut up. docs/workloads.md has the terms.
namespace flitcube {

// A node's place in its job. Rank 0 is the root.
using Rank = std::uint32_t;

enum class Operation : std::uint8_t {
  kBroadcast,
  kScatter,
  kGather,
  kAllGather,
  kReduceScatter,
  kAllReduce,
  kAllToAll,
};

enum class Algorithm : std::uint8_t { kCube, kButterfly, kRing, kTree, kDirect };

// Every rank's data starts at address 0, and is a row of blocks.
struct Collective {
  // Of the whole vector, if there is one, and otherwise of one block.
  ByteCount bytes = 0;
  Rank ranks = 1;
  // The blocks of a broadcast, which follow each other through the ranks.
  std::uint16_t chunks = 1;
  Operation operation = Operation::kBroadcast;
  Algorithm algorithm = Algorithm::kRing;

  bool reduces() const {
    return operation == Operation::kReduceScatter || operation == Operation::kAllReduce;
  }
  bool has_vector() const { return reduces() || operation == Operation::kBroadcast; }
  std::uint64_t data_bytes() const { return std::uint64_t{bytes} * (has_vector() ? 1 : ranks); }
  unsigned blocks() const { return operation == Operation::kBroadcast ? chunks : ranks; }
  // The bits of the highest rank.
  unsigned dimensions() const;
  // Each has one piece of every block, and takes its steps without waiting for the others.
  unsigned strands() const;

  // No cut goes through an integer that is to be added.
  ByteCount unit_bytes() const;
  Extent block(unsigned index) const;
  ByteCount longest_piece() const;
};

// Adds little-endian 32-bit integers, the last of which may lack its high bytes.
void add_words(std::uint8_t* sums, const std::uint8_t* terms, ByteCount bytes);

}  // namespace flitcube
