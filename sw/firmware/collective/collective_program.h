#pragma once

#include <array>
#include <cstdint>

#include "sw/firmware/collective/steps.h"

namespace flitcube {

// Followed by a PeerRoute for each rank that this one sends to, in rising order, and then their
// hops. kAllOthers may have several, which together reach each of those ranks once.
struct CollectiveCommand {
  Collective collective;
  Rank rank = 0;
  std::uint32_t peers = 0;
};

struct PeerRoute {
  Rank peer = 0;
  std::uint32_t first_hop = 0;
  std::uint32_t hops = 0;
};

// What follows the data in a node's memory. It is the same on every rank.
struct CollectiveMap {
  explicit CollectiveMap(const Collective& collective);

  // Each message has a slot of its own here, since a peer may be many steps ahead.
  std::uint64_t inbox;
  // For messages on their way out that do not fit the slot of the step before. It starts afresh
  // whenever all have left.
  std::uint64_t outbox;
  std::uint64_t slot_table;
  std::uint64_t end;
};

// What every rank runs for one collective operation. The host gives it only routes; it works out
// its own steps. For each message it gathers the pieces where its last message arrived, or else in
// the outbox, and it copies or adds what arrives into place. It signals once it has its result, and
// its last message has left.
class CollectiveProgram final : public Program {
 public:
  void on_command(Hal& hal, Address address, ByteCount bytes) override;
  void on_sent(Hal& hal, ByteCount bytes) override;
  void on_received(Hal& hal, ByteCount offset, ByteCount bytes) override;

 private:
  struct Strand {
    unsigned step = 0;
    unsigned first_unsent = 0;
  };

  void lay_out_slots(Hal& hal) const;
  void advance(Hal& hal);
  bool take_step(Hal& hal, unsigned strand);
  void send(Hal& hal, unsigned strand, unsigned step_index);
  void unpack(Hal& hal, const Step& sent, unsigned strand, ByteCount offset) const;
  void send_to(Hal& hal, Rank peer, const Send& message);
  void mirror_blocks(Hal& hal) const;

  CollectiveCommand command_;
  unsigned steps_ = 0;
  Address routes_ = 0;
  Address outbox_ = 0;
  Address inbox_ = 0;
  Address slot_table_ = 0;
  Address outbox_free_ = 0;
  std::uint64_t unsent_bytes_ = 0;
  std::array<Strand, kMaxDimensions> strands_{};
};

}  // namespace flitcube
