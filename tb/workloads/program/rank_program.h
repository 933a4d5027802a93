#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sw/base/types.h"
#include "tb/experiment/scope.h"

namespace flitcube {

using OpIndex = std::uint32_t;

// One operation of one rank.
struct RankOp {
  enum class Kind : std::uint8_t { kSend, kReceive, kCompute };
  // For the `peer` or the `tag` of a receive.
  static constexpr std::uint32_t kAny = ~std::uint32_t{0};

  Kind kind = Kind::kCompute;
  // A send ends when a receive has its message, and not when it is handed to the interface.
  bool awaits_match = false;
  std::uint32_t rank = 0;
  std::uint32_t peer = 0;
  std::uint32_t tag = 0;
  // The operations of one rank and `cpu` start one at a time. A receive that waits holds none.
  std::uint32_t cpu = 0;
  // In its file.
  std::uint32_t line = 0;
  // Bytes, or cycles of computing.
  std::uint64_t amount = 0;
};

// That `later` starts only once `earlier` has ended, or has started.
struct RankWait {
  OpIndex later = 0;
  OpIndex earlier = 0;
  bool is_for_start = false;
};

// Sends, receives and computing that wait for each other.
struct RankProgram {
  // Of its file, for messages.
  std::string name;
  std::uint32_t ranks = 0;
  std::vector<RankOp> ops;
  // In the order of `later`.
  std::vector<RankWait> waits;

  // Once all are added: sorts the waits. Throws InputError if some go in a circle.
  void finish();
  // Throws InputError if there are too few `nodes`.
  void require_room(std::size_t nodes) const;
  // For Needs::pairs. Rank r is on `nodes[r]`.
  void visit_pairs(const std::vector<NodeId>& nodes, const Needs::PairVisitor& visit) const;
};

}  // namespace flitcube
