#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <systemc>
#include <type_traits>
#include <vector>

#include "models/monitor/index_set.h"
#include "models/pins/wires.h"
#include "models/router/flit_width.h"
#include "models/router/live_wires.h"

namespace flitcube {

template <typename Wires>
class WireSignal;

// The primitive channel for all signals of a netlist. In the update phase, it brings those that
// were posted up to date.
class WireBundle final : public sc_core::sc_prim_channel {
 public:
  explicit WireBundle(FlitWidth width) : sc_prim_channel("wires"), width_(width) {}

  void post(WireSignal<FlitWires>& signal) {
    flits_.push_back(&signal);
    request_update();
  }
  void post(WireSignal<CreditWires>& signal) {
    credits_.push_back(&signal);
    request_update();
  }

  void copy(const FlitWires& from, FlitWires& to) const { width_.copy(from, to); }
  static void copy(const CreditWires& from, CreditWires& to) { to = from; }
  bool are_same(const FlitWires& one, const FlitWires& other) const {
    return width_.are_same(one, other);
  }
  static bool are_same(const CreditWires& one, const CreditWires& other) {
    return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other);
  }

 private:
  void update() override;
  template <typename Wires>
  void update(std::vector<WireSignal<Wires>*>& posted);

  FlitWidth width_;
  std::vector<WireSignal<FlitWires>*> flits_;
  std::vector<WireSignal<CreditWires>*> credits_;
};

// Where a signal ends: the reader's wires, its set of live inputs, and its place among the awake.
template <typename Wires>
struct WireEnd {
  Wires* wires = nullptr;
  ChannelSet* live = nullptr;
  IndexSet* awake = nullptr;
  unsigned channel = 0;
  unsigned module = 0;
};

// To a port it is an sc_signal. But its new value is the driver's own wires, and its current value
// the reader's, so a plain model needs no copy of either. It wakes its reader when it turns live.
template <typename Wires>
class WireSignal final : public sc_core::sc_signal_inout_if<Wires> {
 public:
  void connect(WireBundle& bundle, Wires& driven, const WireEnd<Wires>& reader) {
    bundle_ = &bundle;
    driven_ = &driven;
    reader_ = reader;
  }

  void write(const Wires& wires) override {
    if (bundle_->are_same(wires, *driven_)) return;
    bundle_->copy(wires, *driven_);
    bundle_->post(*this);
  }

  const Wires& read() const override { return *reader_.wires; }
  const Wires& get_data_ref() const override { return read(); }
  bool event() const override { return bundle_->simcontext()->event_occurred(change_stamp_); }
  const sc_core::sc_event& default_event() const override { return value_changed_event(); }
  const sc_core::sc_event& value_changed_event() const override {
    if (!changed_) changed_ = std::make_unique<sc_core::sc_event>();
    return *changed_;
  }

 private:
  friend class WireBundle;

  Wires* driven_ = nullptr;
  WireEnd<Wires> reader_;
  std::uint64_t change_stamp_ = UINT64_MAX;
  // Made when somebody asks.
  mutable std::unique_ptr<sc_core::sc_event> changed_;
  WireBundle* bundle_ = nullptr;
};

}  // namespace flitcube
