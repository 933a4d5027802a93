#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sw/firmware/hal.h"

namespace flitcube {

// Finds a packet that wrote over bytes of another before the node's program had heard of those. It
// goes by the cycles of tails, since engines may write the bytes themselves early or late.
//
// Its caller takes each packet to have arrived at a flit a cycle, so it can miss one that was held
// up halfway. And it remembers only the last kMostKept packets.
class InboxWatch {
 public:
  struct Written {
    NodeId source = 0;
    Address start = 0;
    ByteCount bytes = 0;
  };

  // The packet has written its first byte by `since`. Returns a sentence for an overlap.
  std::optional<std::string> on_arrival(NodeId node, Written packet, Cycle since);
  // Of the oldest packet that the program had not heard of.
  void on_heard(Cycle now);

 private:
  // It looks no further back, so that a long backlog costs no more for each packet.
  static constexpr std::size_t kMostKept = 256;

  struct Kept : Written {
    Cycle heard = kNever;
  };

  // Packet n of the node is at n % kMostKept.
  std::vector<Kept> kept_;
  std::size_t arrived_ = 0;
  std::size_t heard_ = 0;
};

}  // namespace flitcube
