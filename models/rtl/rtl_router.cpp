#include "models/rtl/rtl_router.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <string>

#include "models/rtl/output_difference.h"
#include "models/rtl/verilate.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// A channel's record on a bus, as rtl/wrappers/flitcube_sim_top.sv lays it out.
enum RecordWord : std::uint8_t { kFlitWord, kTagWord, kCreditWord, kStatusWord, kFirstDataWord };

// One for the clock to reach the RTL, and one for its outputs to come back.
constexpr unsigned kDeltasToOutputs = 2;

constexpr unsigned record_words(unsigned data_words) { return kFirstDataWord + 2 * data_words; }

void pack(const FlitWires& flit, const CreditWires& back, unsigned data_words,
          std::uint32_t* record) {
  record[kFlitWord] = std::uint32_t{flit.valid} | std::uint32_t{flit.tail} << 1 | flit.vc << 8 |
                      std::uint32_t{flit.length} << 16;
  record[kTagWord] = flit.tag;
  record[kCreditWord] = back.credit | std::uint32_t{back.ack} << 16;
  for (unsigned word = 0; word < 2 * data_words; ++word) {
    record[kFirstDataWord + word] = flit.data[word / 2] >> word % 2 * 32;
  }
}

FlitWires unpack_flit(const std::uint32_t* record, unsigned data_words) {
  FlitWires flit;
  if ((record[kFlitWord] & 1) == 0) return flit;
  flit.valid = true;
  flit.tail = (record[kFlitWord] & 2) != 0;
  flit.vc = record[kFlitWord] >> 8;
  flit.length = record[kFlitWord] >> 16;
  flit.tag = record[kTagWord];
  for (unsigned word = 0; word < 2 * data_words; ++word) {
    flit.data[word / 2] |= std::uint64_t{record[kFirstDataWord + word]} << word % 2 * 32;
  }
  return flit;
}

CreditWires unpack_credits(const std::uint32_t* record) {
  return {.credit = static_cast<VcMask>(record[kCreditWord]),
          .ack = static_cast<VcMask>(record[kCreditWord] >> 16),
          .blocked = static_cast<VcMask>(record[kStatusWord]),
          .starved = static_cast<VcMask>(record[kStatusWord] >> 16)};
}

// The object is never unloaded: Verilator's runtime leaves thread-local destructors behind.
void* load_factory(const std::filesystem::path& path) {
  // It looks for SystemC among the global symbols, where a plug-in such as Python's module has
  // none.
  Dl_info systemc{};
  dladdr(reinterpret_cast<void*>(&sc_core::sc_version), &systemc);
  dlopen(systemc.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* factory = library != nullptr ? dlsym(library, "flitcube_make_verilated_router") : nullptr;
  if (factory == nullptr) {
    throw InputError(fmt::format("cannot load the compiled RTL: {}; remove {} to build it afresh",
                                 dlerror(), path.parent_path().string()));
  }
  return factory;
}

}  // namespace

RtlLibrary::RtlLibrary(const RouterConfig& its_config, unsigned its_links,
                       const FabricOptions& options)
    : config(its_config), link_ports(its_links) {
  const RtlDesign design(config, link_ports, options);
  follows_inputs = design.is_traced || design.gates_its_clock;
  make = reinterpret_cast<decltype(make)>(load_factory(verilated_library(design)));
}

RtlRouter::RtlRouter(const sc_core::sc_module_name& module_name, const RtlLibrary& library)
    : RouterPins(module_name, library.channels()),
      link_ports_(library.link_ports),
      data_words_(divide_rounding_up(library.config.flit_bytes, 8U)),
      verilated_(library.make("verilated")),
      bus_(library.channels() * record_words(data_words_)),
      follows_inputs_(library.follows_inputs) {
  SC_METHOD(on_inputs);
  sensitive << clk_i;
  if (follows_inputs_) {
    sensitive << rst_ni;
    for (unsigned channel = 0; channel < library.channels(); ++channel) {
      sensitive << flit_i[channel] << credit_i[channel];
    }
  }
  dont_initialize();
  SC_METHOD(on_outputs);
  sensitive << verilated_->outputs_changed() << after_edge_;
  dont_initialize();
}

// The inputs go in with the edge, so the RTL samples just what a model in its place would. A
// trace must show them in their own cycle, and a clock gate must see them before the edge, so then
// they also go in whenever they change.
void RtlRouter::on_inputs() {
  if (is_off_its_wires_) return;
  if (clk_i.event()) verilated_->set_clock(clk_i.read());
  const bool is_edge = clk_i.posedge();
  if (!is_edge && !follows_inputs_) return;
  for (std::size_t channel = 0; channel < flit_i.size(); ++channel) {
    pack(flit_i[channel].read(), credit_i[channel].read(), data_words_,
         &bus_[channel * record_words(data_words_)]);
  }
  verilated_->set_inputs(rst_ni.read(), bus_.data());
  if (is_edge) check_and_clock_built(rst_ni.read());
  was_clocked_ |= is_edge;
  if (is_edge && follows_inputs_) {
    last_driving_delta_ = sc_core::sc_delta_count() + kDeltasToOutputs;
    after_edge_.notify(sc_core::SC_ZERO_TIME);
  }
}

// The netlist's clock stands still meanwhile, so no neighbour takes what this puts on the ports.
void RtlRouter::clock_alone(RouterWires& wires) {
  const sc_core::sc_time settling = sc_core::sc_get_time_resolution();
  const std::size_t stride = record_words(data_words_);
  last_driving_delta_ = UINT64_MAX;
  is_off_its_wires_ = true;
  verilated_->set_clock(false);
  for (std::size_t channel = 0; channel < flit_i.size(); ++channel) {
    pack(wires.flit_i[channel], wires.credit_i[channel], data_words_, &bus_[channel * stride]);
  }
  verilated_->set_inputs(true, bus_.data());
  check_and_clock_built(true);
  sc_core::sc_start(settling);
  verilated_->set_clock(true);
  sc_core::sc_start(settling);
  is_off_its_wires_ = false;
  for (std::size_t channel = 0; channel < flit_o.size(); ++channel) {
    wires.flit_o[channel] = flit_o[channel].read();
    wires.credit_o[channel] = credit_o[channel].read();
  }
}

// Just before an edge, when the pins still show the cycle that it ends and `bus_` holds its inputs.
void RtlRouter::check_and_clock_built(bool reset_n) {
  for (unsigned channel = 0; was_clocked_ && channel < flit_o.size(); ++channel) {
    const std::uint32_t* record = verilated_->built_outputs() + channel * record_words(data_words_);
    const FlitWires& tagged = flit_o[channel].read();
    FlitWires built = unpack_flit(record, data_words_);
    built.tag = tagged.tag;
    const auto mismatch = output_difference(
        channel, link_ports_, {tagged, credit_o[channel].read()}, {built, unpack_credits(record)});
    if (!mismatch) continue;
    const std::string text = fmt::format(
        "the router that is built differs from the simulated one at {}, port {}, field {}: "
        "simulated {}, built {}. Look for logic that depends on TAG_BITS or SYNTHESIS, or a "
        "register without a reset",
        name(), mismatch->port, mismatch->field, mismatch->model, mismatch->rtl);
    SC_REPORT_ERROR("/flitcube/built", text.c_str());
  }
  verilated_->clock_built(reset_n, bus_.data());
}

void RtlRouter::on_outputs() {
  // Until the edge that resets them, the registers hold noise.
  if (!was_clocked_) return;
  // Tracing changes no result, even if an output follows an input: only the edge drives the pins.
  if (sc_core::sc_delta_count() > last_driving_delta_) return;
  verilated_->get_outputs(bus_.data());
  for (std::size_t channel = 0; channel < flit_o.size(); ++channel) {
    const std::uint32_t* record = &bus_[channel * record_words(data_words_)];
    if ((record[kFlitWord] & 1) != 0 || flit_o[channel].read().valid) {
      flit_o[channel].write(unpack_flit(record, data_words_));
    }
    credit_o[channel].write(unpack_credits(record));
  }
}

}  // namespace flitcube
