#pragma once

#include <forward_list>
#include <utility>
#include <vector>

#include "models/pins/gated_block.h"
#include "models/pins/router_pins.h"
#include "models/pins/wire_signal.h"
#include "sw/base/invariant.h"

namespace flitcube {

// Numbered blocks of one kind, and which of them are awake. One that is gated sleeps while it is
// idle and its inputs are silent. Any other, such as the RTL, is on the clock itself and stays
// awake.
class ClockDomain {
 public:
  struct Member {
    // Those that are live.
    WireSet inputs;
    GatedBlock* gated = nullptr;
    // Something outside still has an eye on it.
    bool is_kept_awake = false;
    // What its inputs show, and what it drives.
    RouterWires* wires = nullptr;
    // The signals that it drives, by channel.
    std::vector<WireSignal<FlitWires>> flit_o;
    std::vector<WireSignal<CreditWires>> credit_o;
    // The others are silent.
    WireSet outputs;
    // If it is a module.
    RouterPins* pins = nullptr;
  };

  // Signals point into the members, so room is made for the `most` that there can be.
  ClockDomain(IndexSet& awake, WireBundle& bundle, std::size_t most)
      : awake_(awake), bundle_(bundle) {
    members_.reserve(most);
  }

  void add(GatedBlock& block) { add({.gated = &block, .wires = &block.wires()}); }
  void add(RouterPins& pins) {
    auto* const gated = dynamic_cast<GatedBlock*>(&pins);
    RouterWires& wires =
        gated != nullptr ? gated->wires() : spare_wires_.emplace_front(pins.flit_i.size());
    add({.gated = gated, .wires = &wires, .pins = &pins});
  }
  void skip_number() { add(Member{}); }

  unsigned size() const { return members_.size(); }
  bool has(unsigned number) const { return members_[number].wires != nullptr; }
  Member& operator[](unsigned number) { return members_[number]; }
  const Member& operator[](unsigned number) const { return members_[number]; }
  IndexSet& awake() const { return awake_; }

  // Has the signals show, from the next delta cycle on, what a gated member has set.
  void drive(Member& member, const WireSet& outputs) {
    member.outputs = outputs;
    for (const unsigned channel : outputs.flits) bundle_.post(member.flit_o[channel]);
    for (const unsigned channel : outputs.credits) bundle_.post(member.credit_o[channel]);
  }

  // The rest is for a process on the clock's edge.
  void give_edge(Member& member) { drive(member, member.gated->on_clock(member.inputs)); }

  // Calls `visit(number, member)` for those that need the edge, and lets the others sleep.
  template <typename Visit>
  void for_each_due(Visit&& visit) {
    awake_.for_each([&](unsigned number) {
      Member& member = members_[number];
      if (member.gated == nullptr) return;
      if (member.inputs.empty() && !member.is_kept_awake && member.gated->is_idle()) {
        awake_.erase(number);
      } else {
        visit(number, member);
      }
    });
  }

  void clock() {
    for_each_due([this](unsigned /*number*/, Member& member) { give_edge(member); });
  }

  void reset() {
    for (Member& member : members_) {
      if (member.gated != nullptr) drive(member, member.gated->on_reset());
    }
  }

 private:
  void add(Member added) {
    invariant(members_.size() < members_.capacity(), "the members of a clock domain never move");
    Member& member = members_.emplace_back(std::move(added));
    if (member.wires == nullptr) return;
    const unsigned channels = member.wires->flit_i.size();
    member.flit_o = std::vector<WireSignal<FlitWires>>(channels);
    member.credit_o = std::vector<WireSignal<CreditWires>>(channels);
    member.outputs = all_wires(channels);
    awake_.add(size() - 1);
  }

  IndexSet& awake_;
  WireBundle& bundle_;
  std::vector<Member> members_;
  // For members that are not gated, and so have none of their own.
  std::forward_list<RouterWires> spare_wires_;
};

}  // namespace flitcube
