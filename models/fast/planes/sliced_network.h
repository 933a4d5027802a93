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

// The accelerator that steps many routers with each instruction. It must equal the plain ones,
// cycle for cycle.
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
