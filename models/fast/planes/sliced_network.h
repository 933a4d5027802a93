#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/fast/planes/machinery.h"
#include "models/fast/planes/stream_skipper.h"

namespace flitcube::sliced {

// An instruction set, and how to make the logic for it.
struct Slicing {
  const char* name = nullptr;
  // Of stepping a block, beside the quickest.
  double cost = 1;
  // The numbers of virtual channels for which it has logic of their own.
  std::vector<unsigned> common_vcs;
  std::unique_ptr<PlaneLogic> (*make_logic)(Machinery&) = nullptr;
};

// The planes: the accelerator for a busy network. It must equal the plain routers, links and
// interfaces, cycle for cycle.
//
// A router's control is a small circuit, and all routers have the same one. So each bit of its
// state is held in a plane of 512 bits: a word for each of 8 channels, with a bit for each of 64
// nodes. Counters, arbiters and the crossbar are AND, OR and NOT on planes, and contention costs
// them nothing. Blocks, groups and ways that have no flit are passed over.
//
//   block   64 nodes, which are stepped together
//   group   8 channels of a node, which share their planes
//   row     the planes of one virtual channel of a group
//   way     a path from each input of a group to the output that is equally many channels on;
//           one shuffle of words takes all 8
//   bundle  wires that are one mask, one rotation and one shuffle together; a mesh or cube needs
//           a few for a group, and an irregular graph about one for each wire
//   parcel  a packet, where its head is; only heads take steps of their own
//
// This folder has the state, and the work on single packets. models/fast/sliced has the logic on
// planes, and each of its files names the part of the plain router that it stands for.
//
// Every flit wins its turn and spends its credit in its own cycle, but the planes carry no payload.
// A header travels with its parcel, a pattern is only counted, and bytes from memory wait in
// Payloads. So a run is evidence of timing and routes, and not that a data path keeps every bit.
class SlicedNetwork final : public Network {
 public:
  SlicedNetwork(const NetworkContext& context, const Slicing& slicing);

  void enqueue(Tag tag) override { parts_.sources.enqueue(tag); }
  void discard_queued() override { parts_.sources.discard_queued(); }
  void receive(Cycle now, Cycle until) override;
  void send(Cycle now, Cycle until) override;

  bool is_quiet() const override {
    return parts_.clock.tick > parts_.clock.busy_until + settle_ticks_;
  }
  Cycle skip(Cycle most) override;
  void on_interruption() override {
    if (skipper_) skipper_->restart();
  }

  Counters counters() const override { return parts_.ledger.counters(); }
  std::vector<Counters> shares() const override { return parts_.ledger.shares(); }
  std::uint64_t flits_sent(Channel channel) const override;
  void count_activity() override {
    parts_.ledger.count_by_lane();
    parts_.heads.count_by_lane();
  }
  Activity activity() const override;
  Census census() const override { return parts_.ledger.census(); }
  std::vector<Wait> waits() const override;

 private:
  void take(const Links::Single& single);

  // Answers collect the waits that stand in the lanes.
  mutable Machinery parts_;
  std::unique_ptr<PlaneLogic> logic_;
  std::uint64_t settle_ticks_;
  std::optional<StreamSkipper> skipper_;
};

}  // namespace flitcube::sliced
