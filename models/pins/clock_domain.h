#pragma once

#include <memory>
#include <vector>

#include "models/pins/gated_module.h"

namespace flitcube {

// Numbered modules of one kind, and which of them are awake. One that is gated sleeps while it is
// idle and its inputs are silent. Any other, such as the RTL, is on the clock itself and stays
// awake.
class ClockDomain {
 public:
  struct Member {
    RouterPins& pins;
    GatedModule* gated = nullptr;
    // Something outside still has an eye on it.
    bool is_kept_awake = false;
    Harness harness;
  };

  // `awake` must outlive it.
  explicit ClockDomain(IndexSet& awake) : awake_(awake) {}

  // Null leaves a number unused.
  void add(RouterPins* pins) {
    members_.emplace_back();
    if (pins == nullptr) return;
    members_.back() = std::make_unique<Member>(Member{*pins, dynamic_cast<GatedModule*>(pins)});
    Member& member = *members_.back();
    member.harness.channels.resize(pins->flit_i.size());
    awake_.add(size() - 1);
  }

  unsigned size() const { return members_.size(); }
  bool has(unsigned number) const { return members_[number] != nullptr; }
  Member& operator[](unsigned number) const { return *members_[number]; }
  IndexSet& awake() const { return awake_; }

  // These are for a process on the clock's edge. `give_edge(number, member)` must call on_clock().
  template <typename GiveEdge>
  void clock(GiveEdge&& give_edge) const {
    awake_.for_each([&](unsigned number) {
      Member& member = *members_[number];
      if (member.gated == nullptr) return;
      if (member.harness.inputs.empty() && !member.is_kept_awake && member.gated->is_idle()) {
        awake_.erase(number);
      } else {
        give_edge(number, member);
      }
    });
  }

  void clock() const {
    clock([](unsigned /*number*/, Member& member) { member.gated->on_clock(member.harness); });
  }

  void reset() {
    for (const auto& member : members_) {
      if (member && member->gated != nullptr) member->gated->on_reset(member->harness);
    }
  }

 private:
  IndexSet& awake_;
  std::vector<std::unique_ptr<Member>> members_;
};

}  // namespace flitcube
