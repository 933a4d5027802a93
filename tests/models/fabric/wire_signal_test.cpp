#include "models/pins/wire_signal.h"

#include <gtest/gtest.h>

#include <vector>

#include "models/pins/kernel.h"
#include "sw/base/random.h"

namespace flitcube {
namespace {

// Writes random flits, at times several in one delta cycle, and notes what its input shows.
class Looper final : public sc_core::sc_module {
 public:
  struct Sight {
    std::uint64_t delta = 0;
    bool event = false;
    FlitWires flit;

    friend bool operator==(const Sight&, const Sight&) = default;
  };

  Looper(const sc_core::sc_module_name& module_name, sc_core::sc_signal_inout_if<FlitWires>& signal)
      : sc_module(module_name) {
    in_(signal);
    out_(signal);
    SC_METHOD(write);
    SC_METHOD(on_change);
    sensitive << in_;
    dont_initialize();
  }

  // Apart, since the order of processes in one delta cycle is free.
  std::vector<Sight> polled, woken;

 private:
  using SC_CURRENT_USER_MODULE = Looper;

  void write() {
    for (std::uint64_t writes = random_.below(3); writes > 0; --writes) {
      FlitWires flit{.valid = random_.chance(0.7)};
      flit.data[1] = flit.valid ? random_.below(2) : 0;
      out_.write(flit);
    }
    polled.push_back({sc_core::sc_delta_count(), in_.event(), in_.read()});
    if (polled.size() < 300) next_trigger(static_cast<double>(random_.below(2)), sc_core::SC_NS);
  }
  void on_change() { woken.push_back({sc_core::sc_delta_count(), in_.event(), in_.read()}); }

  sc_core::sc_in<FlitWires> in_;
  sc_core::sc_out<FlitWires> out_;
  Random random_{1};
};

TEST(WireSignal, IsAnScSignalToItsPorts) {
  const Kernel kernel;
  const Kernel::Scope scope(kernel);
  WireBundle bundle(FlitWidth(16));
  FlitWires driven;
  FlitWires shown;
  WireSignal<FlitWires> ours;
  ours.connect(bundle, driven, {&shown});
  sc_core::sc_signal<FlitWires> standard;
  Looper on_ours("ours", ours);
  Looper on_standard("standard", standard);
  sc_core::sc_start(1, sc_core::SC_US);

  EXPECT_GT(on_standard.woken.size(), 50);
  EXPECT_TRUE(on_ours.woken == on_standard.woken);
  EXPECT_TRUE(on_ours.polled == on_standard.polled);
}

}  // namespace
}  // namespace flitcube
