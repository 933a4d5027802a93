// Compiled on demand, as one unit with the C++ that Verilator wrote.
#include "verilated_router.h"

#include <unistd.h>

#include <cstring>
#include <limits>
#include <utility>

// Its templates must be specialized before the router uses them.
#if VM_TRACE
#include <verilated_vcd_c.cpp>
#endif

#include "verilated_sources.h"
#if VM_COVERAGE
#include <verilated_cov.cpp>
#endif

// Of runtime.cc.
extern bool is_silenced;

namespace flitcube {
namespace {

using Bus = std::remove_reference_t<decltype(Vrouter::bus_i)>::data_type;

#if VM_TRACE
// Keeps in memory what Verilator would write to a file.
class Trace final : private VerilatedVcdFile {
 public:
  std::string take(Vrouter& router) {
    if (vcd_.isOpen()) {
      vcd_.dump(dumps_++);
    } else {
      router.trace(&vcd_, std::numeric_limits<int>::max() / 2);
      vcd_.open("memory");
    }
    vcd_.flush();
    return std::exchange(text_, {});
  }

 private:
  bool open(const std::string&) override { return true; }
  void close() override {}
  ssize_t write(const char* bytes, ssize_t size) override {
    text_.append(bytes, size);
    return size;
  }

  std::string text_;
  std::uint64_t dumps_ = 0;
  VerilatedVcdC vcd_{this};
};
#else
struct Trace {
  std::string take(Vrouter&) { return {}; }
};
#endif

class Instance : public VerilatedRouter {
 public:
  explicit Instance(const char* name)
      : router_(name), built_((std::string(name) + "_built").c_str()) {
    router_.clk_i(clock_);
    router_.rst_ni(reset_n_);
    router_.bus_i(inputs_);
    router_.bus_o(outputs_);
  }

#if VM_COVERAGE
  // The counters live in the routers, so the first to go writes those of all.
  ~Instance() override {
    std::string file = std::string(std::getenv("FLITCUBE_RTL_COVERAGE")) + "/XXXXXX.dat";
    close(mkstemps(file.data(), 4));
    VerilatedCov::write(file.c_str());
    VerilatedCov::clear();
  }
#endif

  void set_inputs(bool reset_n, const std::uint32_t* bus) override {
    for (int word = 0; word < next_.size(); ++word) next_.set_word(word, bus[word]);
    inputs_.write(next_);
    reset_n_.write(reset_n);
  }

  void set_clock(bool level) override { clock_.write(level); }

  const sc_core::sc_event& outputs_changed() const override {
    return outputs_.value_changed_event();
  }

  void get_outputs(std::uint32_t* bus) const override {
    const Bus& outputs = outputs_.read();
    for (int word = 0; word < outputs.size(); ++word) bus[word] = outputs.get_word(word);
  }

  void clock_built(bool reset_n, const std::uint32_t* bus) override {
    is_silenced = true;
    std::memcpy(built_.bus_i.data(), bus, sizeof built_.bus_i);
    built_.rst_ni = reset_n;
    for (const bool level : {false, true}) {
      built_.clk_i = level;
      built_.eval();
    }
    is_silenced = false;
  }

  const std::uint32_t* built_outputs() const override { return built_.bus_o.data(); }

  std::string take_trace() override { return trace_.take(router_); }

 private:
  sc_core::sc_signal<bool> clock_;
  sc_core::sc_signal<bool> reset_n_;
  sc_core::sc_signal<Bus> inputs_;
  sc_core::sc_signal<Bus> outputs_;
  Bus next_;
  Vrouter router_;
  Vbuilt built_;
  Trace trace_;
};

VerilatedContext* prepared(VerilatedContext* context, const char* name) {
  // Otherwise Verilator starts a pool of idle threads, which does not survive a fork.
  context->threads(1);
  // Registers power up with seeded noise, so that lockstep finds one that lacks its reset.
  context->randReset(2);
  context->randSeed(static_cast<int>(std::hash<std::string>{}(name) >> 33 | 1));
#if VM_TRACE
  context->traceEverOn(true);
#endif
  return context;
}

#if VM_TRACE
// A base, so that the context is current when the router is made, and outlives it.
struct OwnContext {
  explicit OwnContext(const char* name) { Verilated::threadContextp(prepared(&context, name)); }
  VerilatedContext context;
};

struct TracedInstance final : private OwnContext, Instance {
  explicit TracedInstance(const char* name) : OwnContext(name), Instance(name) {}
};
#endif

}  // namespace

[[gnu::visibility("default")]] VerilatedRouter* flitcube_make_verilated_router(const char* name) {
  Verilated::threadContextp(prepared(Verilated::defaultContextp(), name));
#if VM_TRACE
  // Newer versions of Verilator trace every model of a context, whichever is asked.
  auto* const router = new TracedInstance(name);
  Verilated::threadContextp(Verilated::defaultContextp());
  return router;
#else
  return new Instance(name);
#endif
}

}  // namespace flitcube
