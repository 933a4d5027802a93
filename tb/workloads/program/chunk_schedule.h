#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sw/firmware/collective/collective.h"
#include "tb/workloads/program/rank_program.h"

namespace flitcube {

// What an operation does to its rank's memory, which is a row of equal chunks.
struct ChunkMove {
  // A send reads so many chunks from `from`. Any other operation, when it ends, adds up its message
  // and the chunks at `from` and at `with`, as far as it has those, and stores the sum at `to`.
  std::uint32_t chunks = 0;
  std::optional<std::uint32_t> from;
  std::optional<std::uint32_t> with;
  std::uint32_t to = 0;
};

// A collective as a program, for a size.
struct ChunkSchedule {
  RankProgram program;
  // By operation.
  std::vector<ChunkMove> moves;
  // Its `bytes` are whole chunks.
  Collective collective;
  ByteCount chunk_bytes = 0;
  // Of a rank's memory. Its input starts at chunk 0, as CollectiveData lays it out, and its result
  // likewise from `result_at` on.
  std::uint32_t chunks = 0;
  std::uint32_t result_at = 0;

  double held_bytes() const { return 2.0 * program.ranks * chunks * chunk_bytes; }
};

}  // namespace flitcube
